import { useMemo } from 'react';
import { createStore, useStore } from './store.ts';

const GLOW_MILLISECONDS = 8000;

/** A node that an agent's tool call has just touched. */
export interface Touched {
  repo: string;
  id: string;
  path: string;
  tool: string;
  at: number;
}

const touched = createStore<Touched[]>([]);

/** Newest first, each node once. Without `repo`, those of all repositories. */
export function useTouched(repo?: string): Touched[] {
  const all = useStore(touched);
  return useMemo(() => all.filter((each) => repo === undefined || each.repo === repo), [all, repo]);
}

export function touch(tool: string, nodes: Pick<Touched, 'repo' | 'id' | 'path'>[]): void {
  if (!nodes.length) return;
  const added = nodes.map((node) => ({ ...node, tool, at: Date.now() }));
  const others = touched.get().filter((old) => !added.some(({ repo, id }) => repo === old.repo && id === old.id));
  touched.set([...added, ...others]);
  setTimeout(() => touched.set(touched.get().filter((each) => !added.includes(each))), GLOW_MILLISECONDS);
}
