import { pathOfId } from '../../contracts/graph.ts';
import type { Generation } from '../../contracts/repository.ts';
import type { GraphReader } from '../../contracts/store.ts';
import { linksOver, NOTHING_RELINKED, type Relinked } from '../overlay/links.ts';
import type { Concealment } from './concealment.ts';

/** The graph that an index without the hidden files would have. */
export function withoutHiddenFiles(graph: GraphReader, concealment: Concealment, generation: Generation): GraphReader {
  const { paths: hidden } = concealment;
  const isSeen = (id: string): boolean => !hidden.has(pathOfId(id));
  const seen = async <Item extends { path: string }>(items: Promise<Item[]>): Promise<Item[]> =>
    (await items).filter(({ path }) => !hidden.has(path));
  const relinked = async (): Promise<Relinked> => (hidden.size > 0 ? concealment.links() : NOTHING_RELINKED);

  return {
    generation,
    counts: () => (hidden.size > 0 ? concealment.counts() : graph.counts()),
    files: (paths) => seen(graph.files(paths)),
    incompleteFiles: () => seen(graph.incompleteFiles()),
    sources: (paths) => graph.sources(paths.filter((path) => !hidden.has(path))),
    filesContaining: async (text, options) => (await graph.filesContaining(text, options)).filter(isSeen),

    nodesById: (ids) => seen(graph.nodesById(ids)),
    nodesByName: (names) => seen(graph.nodesByName(names)),
    nodesInFiles: (paths) => seen(graph.nodesInFiles(paths)),
    markedNodes: () => seen(graph.markedNodes()),
    async names() {
      const [names, gone] = await Promise.all([graph.names(), concealment.names()]);
      return names.filter((name) => !gone.has(name));
    },

    ...linksOver(graph, hidden, relinked),

    searchTotals: () => concealment.searchTotals(),
    searchPostings: async (prefixes) =>
      (await graph.searchPostings(prefixes))
        .map(({ token, files }) => ({ token, files: files.filter(({ path }) => !hidden.has(path)) }))
        .filter(({ files }) => files.length > 0),
    searchDetails: (paths) => graph.searchDetails(paths.filter((path) => !hidden.has(path))),
  };
}
