import { useQueries, useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query';
import type { FolderEntry } from '../../../contracts/operations/browsing/list-files.ts';
import { allPages, found } from '../../api/operations.ts';
import { useRepo } from '../../api/view.ts';

export const ROOT = '.';

export interface TreeRow extends FolderEntry {
  /** From its parent on, so that of a chain of lone folders has slashes. */
  name: string;
  parent: string;
  depth: number;
  position: number;
  siblings: number;
}

export function useFolder(path: string): UseQueryResult<FolderEntry[]> {
  return useQuery(folderQuery(useRepo(), path));
}

/** The rows that show when these folders are open. Only they are fetched, so a tree of any size opens at once. */
export function useTreeRows(open: ReadonlySet<string>): {
  rows: TreeRow[];
  isPending: boolean;
  failed?: UseQueryResult;
} {
  const repo = useRepo();
  const paths = [...new Set([ROOT, ...open])];
  const queries = useQueries({ queries: paths.map((path) => folderQuery(repo, path)) });
  const listings = new Map(paths.map((path, index) => [path, queries[index]!.data]));
  const rowsIn = (parent: string, depth: number): TreeRow[] =>
    (listings.get(parent) ?? []).flatMap((entry, index, all) => [
      { ...entry, name: nameWithin(parent, entry.path), parent, depth, position: index + 1, siblings: all.length },
      ...rowsIn(entry.path, depth + 1),
    ]);
  return { rows: rowsIn(ROOT, 0), isPending: queries[0]!.isPending, failed: queries.find(({ error }) => error) };
}

/** `a` and `a/b` for `a/b/c`. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

export function nameWithin(folder: string, path: string): string {
  return folder === ROOT ? path : path.slice(folder.length + 1);
}

function folderQuery(repo: string | undefined, path: string): UseQueryOptions<FolderEntry[]> {
  return {
    queryKey: ['list_files', { repo, path }, 'entries'],
    queryFn: async ({ signal }) =>
      (await allPages('list_files', { repo, path }, signal)).flatMap((page) => found(page)?.entries ?? []),
  };
}
