import type { EdgeType, NodeType } from '../../contracts/graph.ts';
import type { Generation } from '../../contracts/repository.ts';
import type { FileContent, FileLinks } from '../../contracts/store.ts';

/** What a store knows of a commit without reading its files. */
export interface Head {
  generation: Generation;
  totals: Tally;
}

/** What one file adds to the totals, or the totals themselves. */
export type Tally = Partial<
  Record<NodeType | EdgeType | 'unresolvedCalls' | 'searchFiles' | 'searchLength' | 'sourceLength', number>
>;

export function contentTally({ text, nodes, search }: NonNullable<FileContent['content']>): Tally {
  const tally: Tally = { searchFiles: 1, searchLength: search.length, sourceLength: text.length };
  for (const { type } of nodes) tally[type] = (tally[type] ?? 0) + 1;
  return tally;
}

export function linksTally({ edges, unresolved }: FileLinks): Tally {
  const tally: Tally = { unresolvedCalls: unresolved.filter(({ kind }) => kind === 'call').length };
  for (const { type } of edges) tally[type] = (tally[type] ?? 0) + 1;
  return tally;
}

export function addTally(totals: Tally, tally: Tally, sign: 1 | -1): void {
  for (const key of Object.keys(tally) as (keyof Tally)[]) totals[key] = (totals[key] ?? 0) + sign * tally[key]!;
}
