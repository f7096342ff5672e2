import type { EdgeType, GraphEdge, GraphNode, KeyType, UnresolvedSite } from '../../contracts/graph.ts';
import { groupBy } from '../../contracts/group-by.ts';
import { CODE_EDGE_TYPES, EDGE_TYPES, KEY_EDGE_TYPES, NODE_TYPES, pathOfId } from '../../contracts/graph.ts';
import type { FileRecord, Generation } from '../../contracts/repository.ts';
import type { Posting, SearchDetails, SearchTotals } from '../../contracts/search.ts';
import type { GraphCounts, GraphReader, TextSearch } from '../../contracts/store.ts';
import type { Head, Tally } from './head.ts';
import { gather, groupedBy } from './lists.ts';
import { nameKey, UNRESOLVED_IMPORT_KEY, unpackSites } from './packing.ts';
import { listShelf, type Shelf, type SnapshotCache } from './snapshot-cache.ts';

interface Outline {
  nodes: GraphNode[];
  byId: Map<string, GraphNode>;
}
type EdgesById = Map<string, GraphEdge[]>;

const NODE_SIZE = 200;
const EDGE_SIZE = 60;
const POSTING_SIZE = 40;
const sizeOfEdges = (byId: EdgesById): number =>
  [...byId.values()].reduce((size, edges) => size + edges.length * EDGE_SIZE, 0);

const SOURCES: Shelf<string | undefined> = { sizeOf: (text) => text?.length ?? 0, isOfContent: true };
const OUTLINES: Shelf<Outline> = { sizeOf: ({ nodes }) => nodes.length * NODE_SIZE, isOfContent: true };
const NAMED = listShelf<GraphNode>(NODE_SIZE, (change, nodes, name) => change.named(nodes, name));
const NAMES = listShelf<string>(16);
const EDGES_TO: Shelf<EdgesById> = { sizeOf: sizeOfEdges, patch: (change, byId, path) => change.edgesTo(byId, path) };
/** Half of a file's edges may lead to keys, which few questions need. */
const EDGES_FROM = [CODE_EDGE_TYPES, KEY_EDGE_TYPES].map((family: readonly EdgeType[]) => ({
  family,
  shelf: { sizeOf: sizeOfEdges, isOfLinks: true },
}));
const SITES = { ...listShelf<UnresolvedSite>(40), isOfLinks: true };
const MARKED = listShelf<GraphNode>(300, (change, nodes) => change.marked(nodes));
const SITES_BY_TOKEN = listShelf<UnresolvedSite>(8, (change, sites, token) => change.sitesWithToken(sites, token));
export const POSTINGS: Shelf<Posting[]> = {
  sizeOf: (postings) => postings.reduce((size, { files }) => size + POSTING_SIZE + files.length * 4, 0),
  patch: (change, postings, prefix) => change.postings(postings, prefix),
};
const ENTRIES: Shelf<Uint32Array | undefined> = { sizeOf: (entries) => entries?.byteLength ?? 0, isOfContent: true };

/**
 * The half of a reader that every store shares. It loads whole files' worth at a time, and only what the commit's
 * cache lacks. Each `load` method gives one result for each of its keys, in their order.
 */
export abstract class CachedReader implements GraphReader {
  readonly generation: Generation;

  constructor(
    private readonly head: Head,
    protected readonly cache: SnapshotCache,
  ) {
    this.generation = head.generation;
  }

  abstract files(paths?: readonly string[]): Promise<FileRecord[]>;
  abstract incompleteFiles(): Promise<FileRecord[]>;
  abstract filesContaining(text: string, options: TextSearch): Promise<string[]>;
  abstract edgesOfType(type: EdgeType, to?: KeyType): Promise<GraphEdge[]>;
  protected abstract loadSources(paths: string[]): Promise<(string | undefined)[]>;
  protected abstract loadOutlines(paths: string[]): Promise<GraphNode[][]>;
  protected abstract loadNamed(names: string[]): Promise<GraphNode[][]>;
  protected abstract loadMarked(): Promise<GraphNode[]>;
  protected abstract loadNames(): Promise<string[]>;
  /** It may give edges of other types too. */
  protected abstract loadEdgesFrom(paths: string[], types: readonly EdgeType[]): Promise<GraphEdge[][]>;
  /** The edges that end in each file, package or key. */
  protected abstract loadEdgesTo(paths: string[]): Promise<GraphEdge[][]>;
  protected abstract loadPackedSites(paths: string[]): Promise<(string | undefined)[]>;
  protected abstract loadPostings(prefixes: string[]): Promise<Posting[][]>;
  protected abstract loadEntries(paths: string[]): Promise<(Uint8Array | undefined)[]>;
  /** The files whose `linkTokens` hold any of these, each once. */
  protected abstract filesWithLinkTokens(tokens: string[]): Promise<string[]>;

  async counts(): Promise<GraphCounts> {
    const { totals } = this.head;
    const only = (keys: readonly (keyof Tally)[]): Tally =>
      Object.fromEntries(keys.filter((key) => totals[key]).map((key) => [key, totals[key]]));
    return { nodes: only(NODE_TYPES), edges: only(EDGE_TYPES), unresolvedCalls: totals.unresolvedCalls ?? 0 };
  }

  async sources(paths: readonly string[]): Promise<Map<string, string>> {
    const sources = await this.cache.getMany(SOURCES, paths, (missing) => this.loadSources(missing));
    for (const [path, text] of sources) if (text === undefined) sources.delete(path);
    return sources as Map<string, string>;
  }

  async nodesById(ids: readonly string[]): Promise<GraphNode[]> {
    const outlines = await this.outlines(ids.map(pathOfId));
    return gather(new Set(ids), (id) => {
      const node = outlines.get(pathOfId(id))!.byId.get(id);
      return node && [node];
    });
  }

  async nodesByName(names: readonly string[]): Promise<GraphNode[]> {
    return joined(await this.cache.getMany(NAMED, names, (missing) => this.loadNamed(missing)));
  }

  async nodesInFiles(paths: readonly string[]): Promise<GraphNode[]> {
    return gather((await this.outlines(paths)).values(), (outline) => outline.nodes);
  }

  async markedNodes(): Promise<GraphNode[]> {
    return [...(await this.cache.get(MARKED, '', () => this.loadMarked()))];
  }

  async names(): Promise<string[]> {
    return [...(await this.cache.get(NAMES, '', () => this.loadNames()))];
  }

  async edgesFrom(ids: readonly string[], types: readonly EdgeType[]): Promise<GraphEdge[]> {
    const lists = EDGES_FROM.map(async ({ family, shelf }) => {
      const wanted = types.filter((type) => family.includes(type));
      if (wanted.length === 0) return [];
      return this.edgesAt('from', ids, wanted, shelf, (paths) => this.loadEdgesFrom(paths, family));
    });
    return gather(await Promise.all(lists), (edges) => edges);
  }

  edgesTo(ids: readonly string[], types: readonly EdgeType[]): Promise<GraphEdge[]> {
    return this.edgesAt('to', ids, types, EDGES_TO, (paths) => this.loadEdgesTo(paths));
  }

  async unresolvedByName(names: readonly string[]): Promise<UnresolvedSite[]> {
    const wanted = new Set(names);
    const sites = await this.sitesWithTokens(names.map(nameKey), (site) => nameKey(site.name));
    return sites.filter((site) => wanted.has(site.name));
  }

  async unresolvedInFiles(paths: readonly string[]): Promise<UnresolvedSite[]> {
    const load = async (missing: string[]): Promise<UnresolvedSite[][]> =>
      (await this.loadPackedSites(missing)).map((json = '[]', index) => unpackSites(missing[index]!, json));
    return joined(await this.cache.getMany(SITES, paths, load));
  }

  unresolvedImports(): Promise<UnresolvedSite[]> {
    return this.sitesWithTokens([UNRESOLVED_IMPORT_KEY], ({ kind }) =>
      kind === 'import' ? UNRESOLVED_IMPORT_KEY : '',
    );
  }

  dependents(keys: readonly number[]): Promise<string[]> {
    return this.filesWithLinkTokens(keys.map(String));
  }

  async searchTotals(): Promise<SearchTotals> {
    const { searchFiles = 0, searchLength = 0 } = this.head.totals;
    return { files: searchFiles, length: searchLength };
  }

  async searchPostings(prefixes: readonly string[]): Promise<Posting[]> {
    const postings = joined(await this.cache.getMany(POSTINGS, prefixes, (missing) => this.loadPostings(missing)));
    return [...new Map(postings.map((posting) => [posting.token, posting])).values()];
  }

  async searchDetails(paths: readonly string[]): Promise<Map<string, SearchDetails>> {
    // The copy is aligned, wherever the driver put the bytes.
    const load = async (missing: string[]): Promise<(Uint32Array | undefined)[]> =>
      (await this.loadEntries(missing)).map((bytes) => bytes && new Uint32Array(new Uint8Array(bytes).buffer));
    const [entriesByPath, outlines] = await Promise.all([
      this.cache.getMany(ENTRIES, paths, load),
      this.outlines(paths),
    ]);
    const details = new Map<string, SearchDetails>();
    for (const [path, entries] of entriesByPath) {
      if (entries) details.set(path, { nodes: outlines.get(path)!.nodes, entries });
    }
    return details;
  }

  private outlines(paths: readonly string[]): Promise<Map<string, Outline>> {
    return this.cache.getMany(OUTLINES, paths, async (missing) =>
      (await this.loadOutlines(missing)).map((nodes) => ({
        nodes,
        byId: new Map(nodes.map((node) => [node.id, node])),
      })),
    );
  }

  private async edgesAt(
    end: 'from' | 'to',
    ids: readonly string[],
    types: readonly EdgeType[],
    shelf: Shelf<EdgesById>,
    load: (paths: string[]) => Promise<GraphEdge[][]>,
  ): Promise<GraphEdge[]> {
    const byPath = await this.cache.getMany(shelf, ids.map(pathOfId), async (missing) =>
      (await load(missing)).map((edges) => groupBy(edges, (edge) => edge[end])),
    );
    return gather(new Set(ids), (id) => byPath.get(pathOfId(id))!.get(id)).filter((edge) => types.includes(edge.type));
  }

  private async sitesWithTokens(
    tokens: string[],
    tokenOf: (site: UnresolvedSite) => string,
  ): Promise<UnresolvedSite[]> {
    const load = async (missing: string[]): Promise<UnresolvedSite[][]> =>
      groupedBy(missing, await this.unresolvedInFiles(await this.filesWithLinkTokens(missing)), tokenOf);
    return joined(await this.cache.getMany(SITES_BY_TOKEN, tokens, load));
  }
}

function joined<Item>(lists: Map<string, Item[]>): Item[] {
  return gather(lists.values(), (items) => items);
}
