import type { QueryClient, UseQueryResult } from '@tanstack/react-query';
import { usePathname, useSearchParams } from 'next/navigation';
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

/** Gives the address of a view, for a link or for the router. */
export function useAddress(): (target: Target) => string {
  const currentScreen = usePathname();
  const current = useSearchParams();
  const currentRepo = useRepo();
  return ({ screen = currentScreen, repo, node, line, keys }) => {
    const changesRepo = repo !== undefined && repo !== currentRepo;
    const stays = (key: string): boolean =>
      changesRepo ? key === 'lens' : screen === currentScreen || SHARED_KEYS.includes(key);
    const next = new URLSearchParams([...current].filter(([key]) => stays(key)));
    if (node) next.delete('line');
    for (const [key, value] of Object.entries({ repo, node, line, ...keys })) if (value) next.set(key, value);
    return next.size > 0 ? `${screen}?${next.toString().replace(/%2F|%3A/g, decodeURIComponent)}` : screen;
  };
}
