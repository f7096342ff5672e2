import { CODE_EDGE_TYPES, KEY_EDGE_TYPES, pathOfId } from '../../contracts/graph.ts';
import type { FileLinks, GraphReader } from '../../contracts/store.ts';
import { compareText, groupBy } from '../collections.ts';

/** The links of these files, in a fixed order. A reader cannot tell their dependencies. */
export async function linksOfFiles(graph: GraphReader, paths: readonly string[]): Promise<FileLinks[]> {
  const ids = (await graph.nodesInFiles(paths)).map(({ id }) => id);
  const [edges, sites] = await Promise.all([
    graph.edgesFrom(ids, [...CODE_EDGE_TYPES, ...KEY_EDGE_TYPES]),
    graph.unresolvedInFiles(paths),
  ]);
  const edgesIn = groupBy(edges, ({ from }) => pathOfId(from));
  const sitesIn = groupBy(sites, ({ from }) => pathOfId(from));
  return paths.map((path) => ({
    path,
    edges: (edgesIn.get(path) ?? []).sort(
      (a, b) => compareText(a.from, b.from) || compareText(a.type, b.type) || compareText(a.to, b.to),
    ),
    unresolved: (sitesIn.get(path) ?? []).sort(
      (a, b) => compareText(a.from, b.from) || compareText(a.kind, b.kind) || compareText(a.name, b.name),
    ),
    dependencies: [],
  }));
}
