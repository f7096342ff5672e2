import { crc32 } from 'node:zlib';
import { batchesOf } from '../../contracts/batches.ts';
import { type EdgeType, type GraphEdge, type GraphNode, type KeyType, keyId } from '../../contracts/graph.ts';
import type { FileRecord } from '../../contracts/repository.ts';
import type { Posting, SearchFile } from '../../contracts/search.ts';
import type { TextSearch } from '../../contracts/store.ts';
import { CachedReader } from '../storage/cached-reader.ts';
import { unpackEdges, unpackNodes } from '../storage/graph-rows.ts';
import type { Head } from '../storage/head.ts';
import { gather, groupedBy } from '../storage/lists.ts';
import { bufferOf, Damage, nameKey, pack, type SearchFileRow, unpack, unpackSearchFile } from '../storage/packing.ts';
import { listShelf, type Shelf, type SnapshotCache } from '../storage/snapshot-cache.ts';
import { byteMatcher } from './byte-matcher.ts';
import type { Database, Value } from './database.ts';
import { edgeTypeBits } from './schema.ts';

/** FTS5 slows down with the square of the alternatives in one query. */
const KEYS_PER_QUERY = 64;
const SOURCES_PER_QUERY = 64;
const LAST_CHARACTER = '\u{10ffff}';

interface Bytes {
  checksum: number;
  bytes: Uint8Array;
}

interface Source {
  file: number;
  bytes: Buffer;
}

/** Many questions scan all sources. So much of them is kept, which leaves room in the cache for everything else. */
const KEPT_SCAN_BYTES = 8 << 20;
const SCANNED: Shelf<Source[]> = { sizeOf: (sources) => sources.reduce((size, { bytes }) => size + bytes.length, 0) };

/** Ingest and query each ask for all of them, and each hold them anyway. */
const RECORDS = listShelf<FileRecord>(8);

/** Reads one commit, through a connection whose transaction the caller holds open. */
export class SqliteReader extends CachedReader {
  private isEnded = false;

  constructor(
    private readonly connection: Database,
    head: Head,
    cache: SnapshotCache,
    /** By file id. It outlives commits, so that a search after an edit need not read every file's row again. */
    private readonly searchFiles: Map<number, SearchFile>,
  ) {
    super(head, cache);
  }

  end(): void {
    this.isEnded = true;
  }

  async files(paths?: readonly string[]): Promise<FileRecord[]> {
    if (!paths) return [...(await this.cache.get(RECORDS, '', () => this.records('true')))];
    return this.records('path IN (SELECT value FROM json_each(?))', pack(paths.map(pack)));
  }

  async incompleteFiles(): Promise<FileRecord[]> {
    return this.records('incomplete');
  }

  async filesContaining(text: string, { ignoreCase, among }: TextSearch): Promise<string[]> {
    const contains = byteMatcher(text, ignoreCase);
    if (among) {
      return [...among].filter((path) => {
        const bytes = this.bytes('sources', 'text', path);
        return bytes && contains(bytes);
      });
    }
    const files: number[] = [];
    for (let last: number | undefined = 0, read = 0; last !== undefined;) {
      const after: number = last;
      const load = (): Source[] => this.sourcesAfter(after);
      const sources = read < KEPT_SCAN_BYTES ? await this.cache.get(SCANNED, String(after), load) : load();
      for (const { file, bytes } of sources) if (contains(bytes)) files.push(file);
      read += SCANNED.sizeOf(sources);
      last = sources.at(-1)?.file;
    }
    const named = 'SELECT path FROM files WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id';
    return this.database.all<{ path: string }>(named, pack(files)).map((row) => unpack(row.path));
  }

  async edgesOfType(type: EdgeType, to?: KeyType): Promise<GraphEdge[]> {
    const start = to && pack(keyId(to, '')).slice(0, -1);
    const edges = start
      ? this.edges('types & ? AND target BETWEEN ? AND ?', edgeTypeBits([type]), start, start + LAST_CHARACTER)
      : this.edges('types & ?', edgeTypeBits([type]));
    return edges.filter((edge) => edge.type === type);
  }

  protected async loadSources(paths: string[]): Promise<(string | undefined)[]> {
    return paths.map((path) => this.bytes('sources', 'text', path)?.toString());
  }

  protected async loadOutlines(paths: string[]): Promise<GraphNode[][]> {
    return paths.map((path) => unpackNodes(path, this.column<string>('outlines', 'nodes', path) ?? '[]'));
  }

  protected async loadNamed(names: string[]): Promise<GraphNode[][]> {
    const nodes = await this.nodesInFiles(this.filesWithKeys('name_keys', names.map(nameKey)));
    return groupedBy(names, nodes, (node) => node.name);
  }

  protected async loadMarked(): Promise<GraphNode[]> {
    const sql = 'SELECT path, nodes FROM marked_nodes CROSS JOIN files ON id = file';
    return gather(this.database.all<{ path: string; nodes: string }>(sql), (row) =>
      unpackNodes(unpack(row.path), row.nodes),
    );
  }

  protected async loadNames(): Promise<string[]> {
    const rows = this.database.all<{ names: string }>('SELECT names FROM outlines');
    return [...new Set(gather(rows, (row) => unpack<string[]>(row.names)))];
  }

  protected async loadEdgesFrom(paths: string[], types: readonly EdgeType[]): Promise<GraphEdge[][]> {
    return paths.map((path) => this.edges('path = ? AND types & ?', pack(path), edgeTypeBits(types)));
  }

  protected async loadEdgesTo(paths: string[]): Promise<GraphEdge[][]> {
    return paths.map((path) => this.edges('target = ?', pack(path)));
  }

  protected async loadPackedSites(paths: string[]): Promise<(string | undefined)[]> {
    return paths.map((path) => this.column<string>('links', 'unresolved', path));
  }

  protected async loadPostings(prefixes: string[]): Promise<Posting[][]> {
    return prefixes.map((prefix) => this.postings(prefix));
  }

  protected async loadEntries(paths: string[]): Promise<(Uint8Array | undefined)[]> {
    return paths.map((path) => this.bytes('search_entries', 'entries', path));
  }

  protected async filesWithLinkTokens(tokens: string[]): Promise<string[]> {
    return this.filesWithKeys('link_keys', tokens);
  }

  /** After its read the connection shows other commits, which must not get into this one's cache. */
  private get database(): Database {
    if (this.isEnded) throw new Error('This read has ended.');
    return this.connection;
  }

  private records(condition: string, ...values: Value[]): FileRecord[] {
    return this.list(`SELECT record AS item FROM files WHERE ${condition}`, ...values);
  }

  /** One long value crosses from SQLite much faster than many rows. `sql` gives JSON as `item`. */
  private list<Item>(sql: string, ...values: Value[]): Item[] {
    const { items } = this.database.one<{ items: string | null }>(
      `SELECT group_concat(item) AS items FROM (${sql})`,
      ...values,
    )!;
    return unpack(`[${items ?? ''}]`);
  }

  private filesWithKeys(table: 'name_keys' | 'link_keys', keys: readonly string[]): string[] {
    const sql = `SELECT path FROM ${table}(?) AS keys CROSS JOIN files ON id = keys.rowid`;
    const rows = gather(batchesOf(keys, KEYS_PER_QUERY), (part) =>
      this.database.all<{ path: string }>(sql, part.join(' OR ')),
    );
    return [...new Set(rows.map((row) => unpack<string>(row.path)))];
  }

  private column<Content>(table: string, column: string, path: string): Content | undefined {
    const sql = `SELECT ${column} AS content FROM files JOIN ${table} ON file = id WHERE path = ?`;
    return this.database.one<{ content: Content }>(sql, pack(path))?.content;
  }

  private sourcesAfter(file: number): Source[] {
    const sql = `SELECT file, checksum, text AS bytes FROM sources WHERE file > ? ORDER BY file LIMIT ${SOURCES_PER_QUERY}`;
    return this.database
      .all<Bytes & { file: number }>(sql, file)
      .map((row) => ({ file: row.file, bytes: verified(row) }));
  }

  private bytes(table: string, column: string, path: string): Buffer | undefined {
    const sql = `SELECT checksum, ${column} AS bytes FROM files JOIN ${table} ON file = id WHERE path = ?`;
    const row = this.database.one<Bytes>(sql, pack(path));
    return row && verified(row);
  }

  private edges(condition: string, ...values: Value[]): GraphEdge[] {
    const sql = `SELECT path, target, edges FROM edges JOIN files ON id = file WHERE ${condition}`;
    return gather(this.database.all<{ path: string; target: string; edges: string }>(sql, ...values), (row) =>
      unpackEdges(unpack(row.path), unpack(row.target), row.edges),
    );
  }

  private postings(prefix: string): Posting[] {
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
    return rows.map((row) => ({ token: row.token, files: row.ids.map((id) => this.searchFiles.get(id)!) }));
  }

  private loadSearchFiles(ids: readonly number[]): void {
    if (ids.length === 0) return;
    const sql = `SELECT '[' || id || ',' || search_file || ']' AS item
      FROM files WHERE id IN (SELECT value FROM json_each(?))`;
    const { searchFiles } = this;
    for (const [id, row] of this.list<[number, SearchFileRow]>(sql, pack(ids))) {
      searchFiles.set(id, unpackSearchFile(row, searchFiles.size));
    }
  }
}

/** SQLite does not notice damage at the end of a long value. JSON then fails to parse, and bytes need a checksum. */
function verified({ checksum, bytes }: Bytes): Buffer {
  if (crc32(bytes) !== checksum) throw new Damage('Stored bytes do not match their checksum.');
  return bufferOf(bytes);
}
