import type { EdgeType, GraphEdge, GraphNode, UnresolvedSite } from '../../contracts/graph.ts';
import { EDGE_TYPES, NODE_TYPES, pathOfId } from '../../contracts/graph.ts';
import type { FileRecord, Generation } from '../../contracts/repository.ts';
import type { Posting, SearchDetails, SearchFile, SearchTotals } from '../../contracts/search.ts';
import type { GraphCounts, GraphReader } from '../../contracts/store.ts';
import { byteMatcher } from './byte-matcher.ts';
import type { Database, Value } from './database.ts';
import {
  bufferOf,
  edgeTypeBit,
  nameKey,
  pack,
  unpack,
  unpackEdges,
  unpackNodes,
  unpackSearchFiles,
  unpackSites,
  UNRESOLVED_IMPORT_KEY,
} from './packing.ts';
import type { Tally } from './schema.ts';
import type { Outline, SnapshotCache } from './snapshot-cache.ts';

/** FTS5 slows down with the square of the alternatives in one query. */
const KEYS_PER_QUERY = 64;
const SOURCES_PER_QUERY = 64;
const LAST_CHARACTER = '\u{10ffff}';

/** Reads one commit, through a connection whose transaction the caller holds open. */
export class SqliteReader implements GraphReader {
  readonly generation: Generation;
  private isEnded = false;

  constructor(
    private readonly connection: Database,
    private readonly cache: SnapshotCache,
    /** By file id. It outlives commits, so that a search after an edit need not read every file's row again. */
    private readonly searchFiles: Map<number, SearchFile>,
  ) {
    this.generation = cache.head.generation;
  }

  end(): void {
    this.isEnded = true;
  }

  async counts(): Promise<GraphCounts> {
    const { totals } = this.cache.head;
    const only = (keys: readonly (keyof Tally)[]): Tally =>
      Object.fromEntries(keys.filter((key) => totals[key]).map((key) => [key, totals[key]]));
    return { nodes: only(NODE_TYPES), edges: only(EDGE_TYPES), unresolvedCalls: totals.unresolvedCalls ?? 0 };
  }

  async files(paths?: readonly string[]): Promise<FileRecord[]> {
    if (!paths) return this.records('true');
    return this.records('path IN (SELECT value FROM json_each(?))', pack(paths.map(pack)));
  }

  async incompleteFiles(): Promise<FileRecord[]> {
    return this.records('incomplete');
  }

  async sources(paths: readonly string[]): Promise<Map<string, string>> {
    const sources = new Map<string, string>();
    for (const path of paths) {
      const source = this.cache.get('source', path, () => {
        const bytes = this.column<Uint8Array>('sources', 'text', path);
        return [bytes && bufferOf(bytes).toString(), bytes?.length ?? 0];
      });
      if (source !== undefined) sources.set(path, source);
    }
    return sources;
  }

  async filesContaining(text: string, { ignoreCase }: { ignoreCase: boolean }): Promise<string[]> {
    const contains = byteMatcher(text, ignoreCase);
    const paths: string[] = [];
    const sql = `SELECT file, path, text FROM sources JOIN files ON id = file
                 WHERE file > ? ORDER BY file LIMIT ${SOURCES_PER_QUERY}`;
    for (let last: number | undefined = 0; last !== undefined;) {
      const rows: { file: number; path: string; text: Uint8Array }[] = this.database.all(sql, last);
      for (const row of rows) if (contains(bufferOf(row.text))) paths.push(unpack(row.path));
      last = rows.at(-1)?.file;
    }
    return paths;
  }

  async nodesById(ids: readonly string[]): Promise<GraphNode[]> {
    return gather(ids, (id) => {
      const node = this.outline(pathOfId(id)).byId.get(id);
      return node && [node];
    });
  }

  async nodesByName(names: readonly string[]): Promise<GraphNode[]> {
    return gather(names, (name) =>
      this.cache.get('named', name, () => {
        const paths = this.filesWithKeys('name_keys', nameKey(name));
        return sized(gather(paths, (path) => this.outline(path).nodes.filter((node) => node.name === name)));
      }),
    );
  }

  async nodesInFiles(paths: readonly string[]): Promise<GraphNode[]> {
    return gather(paths, (path) => this.outline(path).nodes);
  }

  async names(): Promise<string[]> {
    const names = this.cache.get('names', '', () => {
      const distinct = new Set<string>();
      for (const row of this.database.all<{ names: string }>('SELECT names FROM outlines')) {
        for (const name of unpack<string[]>(row.names)) distinct.add(name);
      }
      return [[...distinct], distinct.size];
    });
    return [...names];
  }

  async edgesFrom(ids: readonly string[], types: readonly EdgeType[]): Promise<GraphEdge[]> {
    return gather(ids, (id) => this.edgesAt('from', id)).filter((edge) => types.includes(edge.type));
  }

  async edgesTo(ids: readonly string[], types: readonly EdgeType[]): Promise<GraphEdge[]> {
    return gather(ids, (id) => this.edgesAt('to', id)).filter((edge) => types.includes(edge.type));
  }

  async edgesOfType(type: EdgeType): Promise<GraphEdge[]> {
    return gather(this.edgeRows('types & ?', edgeTypeBit(type)), (row) =>
      edgesOfRow(row).filter((edge) => edge.type === type),
    );
  }

  async unresolvedByName(names: readonly string[]): Promise<UnresolvedSite[]> {
    return gather(names, (name) =>
      this.cache.get('unresolvedNamed', name, () =>
        sized(this.sitesWithKey(nameKey(name), (site) => site.name === name)),
      ),
    );
  }

  async unresolvedInFiles(paths: readonly string[]): Promise<UnresolvedSite[]> {
    return gather(paths, (path) => this.unresolved(path));
  }

  async unresolvedImports(): Promise<UnresolvedSite[]> {
    return this.sitesWithKey(UNRESOLVED_IMPORT_KEY, (site) => site.kind === 'import');
  }

  async dependents(keys: readonly number[]): Promise<string[]> {
    const paths = new Set<string>();
    for (let start = 0; start < keys.length; start += KEYS_PER_QUERY) {
      const alternatives = keys.slice(start, start + KEYS_PER_QUERY).map((key) => `"${key}"`);
      for (const path of this.filesWithKeys('link_keys', alternatives.join(' OR '))) paths.add(path);
    }
    return [...paths];
  }

  async searchTotals(): Promise<SearchTotals> {
    const { searchFiles = 0, searchLength = 0 } = this.cache.head.totals;
    return { files: searchFiles, length: searchLength };
  }

  async searchPostings(prefixes: readonly string[]): Promise<Posting[]> {
    const postings = gather(prefixes, (prefix) => this.cache.get('postings', prefix, () => this.loadPostings(prefix)));
    return [...new Map(postings.map((posting) => [posting.token, posting])).values()];
  }

  async searchDetails(paths: readonly string[]): Promise<Map<string, SearchDetails>> {
    const details = new Map<string, SearchDetails>();
    for (const path of paths) {
      const entries = this.cache.get('entries', path, () => {
        const bytes = this.column<Uint8Array>('search_entries', 'entries', path);
        // The copy is aligned, wherever the driver put the bytes.
        return [bytes && new Uint32Array(new Uint8Array(bytes).buffer), bytes?.length ?? 0];
      });
      if (entries) details.set(path, { nodes: this.outline(path).nodes, entries });
    }
    return details;
  }

  /** After its read the connection shows other commits, which must not get into this one's cache. */
  private get database(): Database {
    if (this.isEnded) throw new Error('This read has ended.');
    return this.connection;
  }

  private records(condition: string, ...values: Value[]): FileRecord[] {
    const sql = `SELECT record FROM files WHERE ${condition}`;
    return this.database.all<{ record: string }>(sql, ...values).map((row) => unpack<FileRecord>(row.record));
  }

  private filesWithKeys(table: 'name_keys' | 'link_keys', query: string): string[] {
    const sql = `SELECT path FROM ${table}(?) AS keys CROSS JOIN files ON id = keys.rowid`;
    return this.database.all<{ path: string }>(sql, query).map((row) => unpack<string>(row.path));
  }

  private column<Content>(table: string, column: string, path: string): Content | undefined {
    const sql = `SELECT ${column} AS content FROM files JOIN ${table} ON file = id WHERE path = ?`;
    return this.database.one<{ content: Content }>(sql, pack(path))?.content;
  }

  private outline(path: string): Outline {
    return this.cache.get('outline', path, () => {
      const json = this.column<string>('outlines', 'nodes', path) ?? '[]';
      const nodes = unpackNodes(path, json);
      return [{ nodes, byId: new Map(nodes.map((node) => [node.id, node])) }, json.length];
    });
  }

  private unresolved(path: string): UnresolvedSite[] {
    return this.cache.get('unresolved', path, () => {
      const json = this.column<string>('links', 'unresolved', path) ?? '[]';
      return [unpackSites(path, json), json.length];
    });
  }

  private sitesWithKey(key: string, isWanted: (site: UnresolvedSite) => boolean): UnresolvedSite[] {
    return gather(this.filesWithKeys('link_keys', key), (path) => this.unresolved(path).filter(isWanted));
  }

  private edgesAt(end: 'from' | 'to', id: string): GraphEdge[] | undefined {
    const path = pathOfId(id);
    const byId = this.cache.get(end === 'from' ? 'edgesFrom' : 'edgesTo', path, () => {
      const groups = new Map<string, GraphEdge[]>();
      let size = 0;
      for (const row of this.edgeRows(end === 'from' ? 'path = ?' : 'target = ?', pack(path))) {
        size += row.edges.length;
        for (const edge of edgesOfRow(row)) {
          const group = groups.get(edge[end]);
          if (group) group.push(edge);
          else groups.set(edge[end], [edge]);
        }
      }
      return [groups, size];
    });
    return byId.get(id);
  }

  private edgeRows(condition: string, value: Value): EdgesRow[] {
    return this.database.all(`SELECT path, target, edges FROM edges JOIN files ON id = file WHERE ${condition}`, value);
  }

  private loadPostings(prefix: string): [Posting[], number] {
    const rows = this.database
      .all<{ term: string; files: string }>(
        'SELECT term, json_group_array(doc) AS files FROM search_postings WHERE term >= ? AND term <= ? GROUP BY term',
        prefix,
        prefix + LAST_CHARACTER,
      )
      .filter((row) => row.term.startsWith(prefix))
      .map((row) => ({ token: row.term, ids: unpack<number[]>(row.files) }));
    const ids = gather(rows, (row) => row.ids);
    this.loadSearchFiles(ids.filter((id) => !this.searchFiles.has(id)));
    return [
      rows.map((row) => ({ token: row.token, files: row.ids.map((id) => this.searchFiles.get(id)!) })),
      ids.length * 4,
    ];
  }

  private loadSearchFiles(ids: readonly number[]): void {
    if (ids.length === 0) return;
    // One long value crosses from SQLite much faster than many rows.
    const { files } = this.database.one<{ files: string }>(
      `SELECT '[' || group_concat('[' || id || ',' || search_file || ']') || ']' AS files
       FROM files WHERE id IN (SELECT value FROM json_each(?))`,
      pack(ids),
    )!;
    for (const [id, file] of unpackSearchFiles(files)) this.searchFiles.set(id, file);
  }
}

interface EdgesRow {
  path: string;
  target: string;
  edges: string;
}

function edgesOfRow(row: EdgesRow): GraphEdge[] {
  return unpackEdges(unpack(row.path), unpack(row.target), row.edges);
}

/** Joins what is found for each distinct key. */
function gather<Key, Item>(keys: readonly Key[], find: (key: Key) => readonly Item[] | undefined): Item[] {
  const items: Item[] = [];
  for (const key of new Set(keys)) for (const item of find(key) ?? []) items.push(item);
  return items;
}

/** For a list whose items are counted where they were unpacked. */
function sized<Item>(items: Item[]): [Item[], number] {
  return [items, items.length * 8];
}
