import type { QueryClient, UseQueryResult } from '@tanstack/react-query';
import { usePathname, useRouter, useSearchParams } from 'next/navigation';
import { parseAsString, useQueryState, useQueryStates } from 'nuqs';
import { useCallback } from 'react';
import { askAhead, LARGEST_BUDGET, type Output, useOperation } from './operations.ts';

export const READER = '/code';

/** A view, told by how it differs from the current one. */
export interface Target {
  screen?: string;
  repo?: string;
  node?: string;
  /** `12` or `12-20` */
  line?: string;
  /** Keys of the screen's own. */
  keys?: Record<string, string>;
}

/** These follow the reader from screen to screen. */
const SHARED_KEYS = ['repo', 'lens', 'node'];
const EVERY_REPOSITORY = { budget: LARGEST_BUDGET };
const NO_KEYS = {};
const SELECTION = { node: parseAsString, line: parseAsString };

export function useRepositories(): UseQueryResult<Output<'list_repos'>> {
  return useOperation('list_repos', EVERY_REPOSITORY);
}

export function askAheadForRepositories(queries: QueryClient): void {
  askAhead(queries, 'list_repos', EVERY_REPOSITORY);
}

/** The repository in the URL, else that of the server's folder, else the first. None while nothing is indexed. */
export function useRepo(): string | undefined {
  const [named] = useQueryState('repo');
  const repositories = useRepositories().data?.repositories;
  return named ?? (repositories?.find(({ current }) => current) ?? repositories?.[0])?.name;
}

/** The selected node and lines. Each selection is a step for Back. */
export function useSelection(): {
  node?: string;
  line?: string;
  select(node: string | undefined, line?: string): void;
} {
  const [{ node, line }, set] = useQueryStates(SELECTION, { history: 'push' });
  const select = useCallback(
    (node: string | undefined, line?: string) => void set({ node: node ?? null, line: line ?? null }),
    [set],
  );
  return { node: node || undefined, line: line || undefined, select };
}

/** Gives the address of a view, for a link. */
export function useAddress(): (target: Target, from?: URLSearchParams) => string {
  const currentScreen = usePathname();
  const rendered = useSearchParams();
  const currentRepo = useRepo();
  return ({ screen = currentScreen, repo, node, line, keys }, current = rendered) => {
    const changesRepo = repo !== undefined && repo !== currentRepo;
    const stays = (key: string): boolean =>
      changesRepo ? key === 'lens' : screen === currentScreen || SHARED_KEYS.includes(key);
    const next = new URLSearchParams([...current].filter(([key]) => stays(key)));
    if (node) next.delete('line');
    for (const [key, value] of Object.entries({ repo, node, line, ...keys })) if (value) next.set(key, value);
    return next.size > 0 ? `${screen}?${next.toString().replace(/%2F|%3A/g, decodeURIComponent)}` : screen;
  };
}

/**
 * Goes to a view. Changes of keys reach the address after a pause. One that still waits would cancel the router's step or
 * be dropped by it, so they go first.
 */
export function useGoTo(): (target: Target, options?: { scroll: boolean }) => Promise<void> {
  const router = useRouter();
  const addressOf = useAddress();
  const [, set] = useQueryStates(NO_KEYS);
  return async (target, options) => {
    // One change may lead to the next.
    for (let last; last !== location.search; await set({})) last = location.search;
    router.push(addressOf(target, new URLSearchParams(location.search)), options);
  };
}
