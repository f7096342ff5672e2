import { LRUCache } from 'lru-cache';
import type { Bus } from '../../contracts/bus.ts';
import { keyOfId, pathOfId } from '../../contracts/graph.ts';
import { lacksSource } from '../../contracts/imported.ts';
import type { FileRecord, Repository } from '../../contracts/repository.ts';
import type { SearchTotals } from '../../contracts/search.ts';
import type { GraphCounts, GraphReader, Store } from '../../contracts/store.ts';
import { asImported } from '../bundles/imported-graph.ts';
import { linksOfFiles } from '../bundles/links.ts';
import { type Relinked, relinkedOf, relinkOver } from '../overlay/links.ts';
import { countsOver, namesOnlyIn, searchTotalsWithout } from '../overlay/totals.ts';
import { ParseResults } from '../parse-results.ts';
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
    counts: () => once('counts', async () => countsOver(graph, paths, [], await links())),
    names: () => once('names', () => namesOnlyIn(graph, paths)),
    searchTotals: () => once('totals', () => searchTotalsWithout(graph, hidden)),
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
  const visible = (await graph.files()).filter(({ path }) => !paths.has(path));
  if (lacksSource(repository)) return withoutLearntLinks(graph, visible, paths);
  const thisGeneration: Pick<Store, 'parseCache' | 'read'> = {
    parseCache: (identity) => store.parseCache(identity),
    read: (_, work) => work(graph),
  };
  return relinkOver(
    repository.imported ? asImported(graph, repository) : graph,
    new ParseResults(bus, thisGeneration, repository, true),
    visible,
    hidden.map((before) => ({ before })),
  );
}

/** Nothing can be linked again without source, so every edge to a key goes: any might name what a hidden file holds. */
async function withoutLearntLinks(
  graph: GraphReader,
  visible: readonly FileRecord[],
  hidden: ReadonlySet<string>,
): Promise<Relinked> {
  const links = await linksOfFiles(
    graph,
    visible.map(({ path }) => path),
  );
  const stays = (to: string): boolean => !keyOfId(to) && !hidden.has(pathOfId(to));
  return relinkedOf(links.map((each) => ({ ...each, edges: each.edges.filter(({ to }) => stays(to)) })));
}
