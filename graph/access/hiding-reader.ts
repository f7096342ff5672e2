import { type GraphEdge, pathOfId, type UnresolvedSite } from '../../contracts/graph.ts';
import type { Generation } from '../../contracts/repository.ts';
import type { GraphReader } from '../../contracts/store.ts';
import { distinct } from '../collections.ts';
import type { Concealment, Relinked } from './concealment.ts';

const NOTHING_RELINKED: Relinked = { byPath: new Map(), edges: [], from: new Map(), to: new Map(), unresolved: [] };

/** The graph that an index without the hidden files would have. */
export function withoutHiddenFiles(graph: GraphReader, concealment: Concealment, generation: Generation): GraphReader {
  const { paths: hidden } = concealment;
  const isSeen = (id: string): boolean => !hidden.has(pathOfId(id));
  const seen = async <Item extends { path: string }>(items: Promise<Item[]>): Promise<Item[]> =>
    (await items).filter(({ path }) => !hidden.has(path));
  const relinked = async (): Promise<Relinked> => (hidden.size > 0 ? concealment.links() : NOTHING_RELINKED);

  /** The stored links that still hold, and those that `replacing` picks of the new ones. */
  async function links<Link extends GraphEdge | UnresolvedSite>(
    stored: Promise<Link[]>,
    replacing: (links: Relinked) => Link[],
  ): Promise<Link[]> {
    const [all, anew] = await Promise.all([stored, relinked()]);
    const stillHolds = (link: Link): boolean =>
      isSeen(link.from) && !anew.byPath.has(pathOfId(link.from)) && (!('to' in link) || isSeen(link.to));
    return [...all.filter(stillHolds), ...replacing(anew)];
  }

  function edgesAt(end: 'from' | 'to', read: GraphReader['edgesFrom']): GraphReader['edgesFrom'] {
    return (ids, types) =>
      links(read(ids.filter(isSeen), types), (anew) =>
        distinct(ids).flatMap((id) => anew[end].get(id)?.filter(({ type }) => types.includes(type)) ?? []),
      );
  }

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

    edgesFrom: edgesAt('from', (ids, types) => graph.edgesFrom(ids, types)),
    edgesTo: edgesAt('to', (ids, types) => graph.edgesTo(ids, types)),
    edgesOfType: (type) => links(graph.edgesOfType(type), ({ edges }) => edges.filter((edge) => edge.type === type)),
    unresolvedByName(names) {
      const wanted = new Set(names);
      return links(graph.unresolvedByName(names), ({ unresolved }) =>
        unresolved.filter(({ name }) => wanted.has(name)),
      );
    },
    unresolvedInFiles: (paths) =>
      links(graph.unresolvedInFiles(paths), ({ byPath }) =>
        distinct(paths).flatMap((path) => byPath.get(path)?.unresolved ?? []),
      ),
    unresolvedImports: () =>
      links(graph.unresolvedImports(), ({ unresolved }) => unresolved.filter(({ kind }) => kind === 'import')),
    dependents: async (keys) =>
      distinct([...(await graph.dependents(keys)).filter(isSeen), ...(await relinked()).byPath.keys()]),

    searchTotals: () => concealment.searchTotals(),
    searchPostings: async (prefixes) =>
      (await graph.searchPostings(prefixes))
        .map(({ token, files }) => ({ token, files: files.filter(({ path }) => !hidden.has(path)) }))
        .filter(({ files }) => files.length > 0),
    searchDetails: (paths) => graph.searchDetails(paths.filter((path) => !hidden.has(path))),
  };
}
