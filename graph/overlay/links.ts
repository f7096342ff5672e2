import { type GraphEdge, pathOfId, type UnresolvedSite, keyOfId } from '../../contracts/graph.ts';
import type { FileRecord } from '../../contracts/repository.ts';
import type { FileLinks, GraphReader } from '../../contracts/store.ts';
import type { FileChange } from '../../languages/linker/relink.ts';
import { distinct, groupBy } from '../collections.ts';
import type { ParseResults } from '../parse-results.ts';

/** The links that take the place of the stored ones of some files. */
export interface Relinked {
  byPath: ReadonlyMap<string, FileLinks>;
  edges: readonly GraphEdge[];
  from: ReadonlyMap<string, GraphEdge[]>;
  to: ReadonlyMap<string, GraphEdge[]>;
  unresolved: readonly UnresolvedSite[];
}

type LinkReader = Pick<
  GraphReader,
  Extract<keyof GraphReader, `edges${string}` | `unresolved${string}` | 'dependents'>
>;

export const NOTHING_RELINKED: Relinked = relinkedOf([]);

/** Links what these changes to a graph can affect, and stores nothing. `files` are all that there are afterwards. */
export async function relinkOver(
  graph: Pick<GraphReader, 'dependents'>,
  results: ParseResults,
  files: readonly FileRecord[],
  changes: readonly FileChange[],
): Promise<Relinked> {
  const { relink } = await import('../../languages/linker/relink.ts');
  const batches = relink({
    files: new Map(files.map((file) => [file.path, file])),
    changes,
    loadFacts: (wanted) => results.loadFacts(wanted),
    extractFacts: (fileName, text) => results.extractFacts(fileName, text),
    dependents: (keys) => graph.dependents(keys),
  });
  // A changed file that is not linked, being no code any more, still loses the links that it had.
  const links = new Map<string, FileLinks>();
  for (const { path } of changes.flatMap(({ after }) => after ?? []))
    links.set(path, { path, edges: [], unresolved: [], dependencies: [] });
  for await (const batch of batches) for (const each of batch) links.set(each.path, each);
  return relinkedOf([...links.values()]);
}

/** A graph's links without those from or to the files that are `gone`, and with the new ones in place of the old. */
export function linksOver(
  graph: GraphReader,
  gone: ReadonlySet<string>,
  relinked: () => Promise<Relinked>,
): LinkReader {
  const remains = (id: string): boolean => !gone.has(pathOfId(id));

  /** The stored links that still hold, and those that `replacing` picks of the new ones. */
  async function links<Link extends GraphEdge | UnresolvedSite>(
    stored: Promise<Link[]>,
    replacing: (links: Relinked) => Link[],
  ): Promise<Link[]> {
    const [all, anew] = await Promise.all([stored, relinked()]);
    const stillHolds = (link: Link): boolean =>
      remains(link.from) && !anew.byPath.has(pathOfId(link.from)) && (!('to' in link) || remains(link.to));
    return [...all.filter(stillHolds), ...replacing(anew)];
  }

  function edgesAt(end: 'from' | 'to', read: GraphReader['edgesFrom']): GraphReader['edgesFrom'] {
    return (ids, types) =>
      links(read(ids.filter(remains), types), (anew) =>
        distinct(ids).flatMap((id) => anew[end].get(id)?.filter(({ type }) => types.includes(type)) ?? []),
      );
  }

  return {
    edgesFrom: edgesAt('from', (ids, types) => graph.edgesFrom(ids, types)),
    edgesTo: edgesAt('to', (ids, types) => graph.edgesTo(ids, types)),
    edgesOfType: (type, to) =>
      links(graph.edgesOfType(type, to), ({ edges }) =>
        edges.filter((edge) => edge.type === type && (!to || keyOfId(edge.to)?.type === to)),
      ),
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
      distinct([...(await graph.dependents(keys)).filter(remains), ...(await relinked()).byPath.keys()]),
  };
}

export function relinkedOf(links: readonly FileLinks[]): Relinked {
  const edges = links.flatMap((each) => each.edges);
  return {
    byPath: new Map(links.map((each) => [each.path, each])),
    edges,
    from: groupBy(edges, (edge) => edge.from),
    to: groupBy(edges, (edge) => edge.to),
    unresolved: links.flatMap((each) => each.unresolved),
  };
}
