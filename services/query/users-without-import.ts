import { CODE_EDGE_TYPES, pathOfId } from '../../contracts/graph.ts';
import type { Context } from '../../graph/answers/context.ts';
import { distinct } from '../../graph/collections.ts';
import { symbolsIn } from '../../graph/nodes.ts';

/** The files that use a file's names without importing it, as the files of one package or namespace may. */
export async function usersWithoutImport({ graph, tree }: Context, path: string): Promise<string[]> {
  if (!tree.file(path)?.scopes) return [];
  const ids = (await symbolsIn(graph, [path])).map(({ id }) => id);
  const edges = await graph.edgesTo([path, ...ids], CODE_EDGE_TYPES);
  const importers = new Set(edges.filter(({ type }) => type === 'IMPORTS').map(({ from }) => pathOfId(from)));
  return distinct(edges.map(({ from }) => pathOfId(from)))
    .filter((user) => user !== path && !importers.has(user))
    .sort();
}
