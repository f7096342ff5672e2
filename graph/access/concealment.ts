import { LRUCache } from 'lru-cache';
import type { Bus } from '../../contracts/bus.ts';
import { EDGE_TYPES, type GraphEdge, type UnresolvedSite } from '../../contracts/graph.ts';
import type { FileRecord, Repository } from '../../contracts/repository.ts';
import type { SearchTotals } from '../../contracts/search.ts';
import { pathTokens } from '../../contracts/search-terms.ts';
import type { FileLinks, GraphCounts, GraphReader, Store } from '../../contracts/store.ts';
import { distinct, groupBy } from '../collections.ts';
import { ParseResults } from '../parse-results.ts';
import { hasContent } from '../tree.ts';
import type { NarrowSight } from './sights.ts';

const MOST_KEPT = 1000;

/** How one generation differs without its hidden files. Each part is worked out on first use. */
export interface Concealment {
  paths: ReadonlySet<string>;
  links(): Promise<Relinked>;
  counts(): Promise<GraphCounts>;
  /** The names that only hidden files have. */
  names(): Promise<ReadonlySet<string>>;
  searchTotals(): Promise<SearchTotals>;
}

/** The links that replace the stored ones of the files which depended on a hidden one. */
export interface Relinked {
  byPath: ReadonlyMap<string, FileLinks>;
  edges: readonly GraphEdge[];
  from: ReadonlyMap<string, GraphEdge[]>;
  to: ReadonlyMap<string, GraphEdge[]>;
  unresolved: readonly UnresolvedSite[];
}

interface Source {
  store: Store;
  bus: Bus;
  repository: Repository;
  /** Not narrowed. */
  graph: GraphReader;
}

const kept = new LRUCache<string, { stamp: string; parts: Map<string, Promise<unknown>> }>({ max: MOST_KEPT });

export async function concealmentOf(source: Source, sight: NarrowSight): Promise<Concealment> {
  const { graph, repository } = source;
  const key = JSON.stringify([repository.id, sight.globs]);
  const stamp = `${graph.generation.number} ${graph.generation.indexedAt}`;
  if (kept.get(key)?.stamp !== stamp) kept.set(key, { stamp, parts: new Map() });
  const { parts } = kept.get(key)!;
  const once = <Part>(name: string, compute: () => Promise<Part>): Promise<Part> => {
    if (!parts.has(name)) {
      const computing = compute();
      parts.set(name, computing);
      computing.catch(() => parts.delete(name));
    }
    return parts.get(name) as Promise<Part>;
  };

  const { hidden, paths } = await once('files', async () => {
    const files = (await graph.files()).filter(({ path }) => !sight.sees(path));
    return { hidden: files, paths: new Set(files.map(({ path }) => path)) };
  });
  const links = (): Promise<Relinked> => once('links', () => relinkedWithout(source, hidden, paths));
  return {
    paths,
    links,
    counts: () => once('counts', async () => countsWithout(graph, paths, await links())),
    names: () => once('names', () => namesOnlyIn(graph, paths)),
    searchTotals: () => once('totals', () => searchTotalsWithout(graph, hidden, paths)),
  };
}

/**
 * Dropping the edges into hidden files would not do: a visible file's links also hold what it learnt from them, such as
 * a topic's name in a constant. So it is linked again as if they had been deleted.
 */
async function relinkedWithout(
  { store, bus, repository, graph }: Source,
  hidden: readonly FileRecord[],
  paths: ReadonlySet<string>,
): Promise<Relinked> {
  const { relink } = await import('../../languages/linker/relink.ts');
  const thisGeneration: Pick<Store, 'parseCache' | 'read'> = {
    parseCache: (identity) => store.parseCache(identity),
    read: (_, work) => work(graph),
  };
  const results = new ParseResults(bus, thisGeneration, repository, true);
  const batches = relink({
    files: new Map((await graph.files()).flatMap((file) => (paths.has(file.path) ? [] : [[file.path, file]]))),
    changes: hidden.map((before) => ({ before })),
    loadFacts: (files) => results.loadFacts(files),
    extractFacts: (fileName, text) => results.extractFacts(fileName, text),
    dependents: (keys) => graph.dependents(keys),
  });
  const links: FileLinks[] = [];
  for await (const batch of batches) links.push(...batch);
  const edges = links.flatMap((each) => each.edges);
  return {
    byPath: new Map(links.map((each) => [each.path, each])),
    edges,
    from: groupBy(edges, (edge) => edge.from),
    to: groupBy(edges, (edge) => edge.to),
    unresolved: links.flatMap((each) => each.unresolved),
  };
}

async function countsWithout(graph: GraphReader, paths: ReadonlySet<string>, links: Relinked): Promise<GraphCounts> {
  const counts = structuredClone(await graph.counts());
  const outdated = [...paths, ...links.byPath.keys()];
  const nodes = await graph.nodesInFiles(outdated);
  const ids = nodes.map(({ id }) => id);
  const add = <Type extends string>(tally: Partial<Record<Type, number>>, type: Type, step: number): void => {
    tally[type] = (tally[type] ?? 0) + step;
    if (!tally[type]) delete tally[type];
  };
  const calls = (sites: readonly UnresolvedSite[]): number => sites.filter(({ kind }) => kind === 'call').length;
  for (const { type, path } of nodes) if (paths.has(path)) add(counts.nodes, type, -1);
  for (const { type } of await graph.edgesFrom(ids, EDGE_TYPES)) add(counts.edges, type, -1);
  for (const { type } of links.edges) add(counts.edges, type, 1);
  counts.unresolvedCalls += calls(links.unresolved) - calls(await graph.unresolvedInFiles(outdated));
  return counts;
}

async function namesOnlyIn(graph: GraphReader, paths: ReadonlySet<string>): Promise<Set<string>> {
  const names = new Set((await graph.nodesInFiles([...paths])).map(({ name }) => name));
  for (const { name, path } of await graph.nodesByName([...names])) if (!paths.has(path)) names.delete(name);
  return names;
}

/** A file's length is in its postings, and any token of its path leads to one. */
async function searchTotalsWithout(
  graph: GraphReader,
  hidden: readonly FileRecord[],
  paths: ReadonlySet<string>,
): Promise<SearchTotals> {
  const searched = hidden.filter(hasContent);
  const tokens = distinct(searched.map(({ path }) => pathTokens(path).split(' ').at(-1)!)).filter(Boolean);
  const [totals, postings] = await Promise.all([graph.searchTotals(), graph.searchPostings(tokens)]);
  const lengths = new Map(postings.flatMap(({ files }) => files.map(({ path, length }) => [path, length] as const)));
  const length = [...paths].reduce((sum, path) => sum + (lengths.get(path) ?? 0), 0);
  return { files: totals.files - searched.length, length: totals.length - length };
}
