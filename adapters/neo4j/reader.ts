import { batchesOf } from '../../contracts/batches.ts';
import {
  EDGE_TYPES,
  type EdgeType,
  type GraphEdge,
  type GraphNode,
  keyOfId,
  type KeyType,
  pathOfId,
} from '../../contracts/graph.ts';
import type { FileRecord } from '../../contracts/repository.ts';
import type { Posting, SearchFile } from '../../contracts/search.ts';
import type { TextSearch } from '../../contracts/store.ts';
import { CachedReader, POSTINGS } from '../storage/cached-reader.ts';
import { Change } from '../storage/change.ts';
import { unpackEdges, unpackNodes } from '../storage/graph-rows.ts';
import { gather, groupedBy } from '../storage/lists.ts';
import { unpack, unpackSearchFile } from '../storage/packing.ts';
import { postingsOf, startingWith } from '../storage/postings.ts';
import { listShelf, type Shelf } from '../storage/snapshot-cache.ts';
import type { Parameters } from './connection.ts';
import { digest } from './keys.ts';
import { edgeProperty, PACKED_EDGES } from './packed.ts';
import {
  EDGE_ROW,
  edgeOfRow,
  type EdgeRow,
  nameProperties,
  NODE_ROW,
  nodeOfRow,
  type NodeRow,
  unescaped,
} from './properties.ts';
import { LINK_TYPES, matchKey, matchUnder } from './schema.ts';
import type { Snapshot } from './snapshots.ts';

/** The server holds a query's whole result in memory. */
const FILES_PER_QUERY = 200;
/** Lucene takes at most 1,024 clauses. */
const TOKENS_PER_QUERY = 500;
/** Tokens hold nothing else, and Lucene cuts longer ones. So a prefix that can match has no search syntax in it. */
const TOKEN = /^[\p{L}\p{N}\p{M}_]{1,255}$/u;

/** Up to this many characters, a repository's source is cached and searched here, which is many times quicker. */
const MOST_SOURCE_TO_HOLD = 8 << 20;
/** So many queries for postings cost about as much as all postings of such a repository, which are then read at once. */
const POSTING_QUERIES_BEFORE_ALL = 30;

const RECORDS: Shelf<Map<string, FileRecord>> = {
  sizeOf: (records) => records.size * 200,
  patch: (change, records) => change.records(records),
};
/** It has one list, under the empty prefix. */
const ALL_POSTINGS = { ...POSTINGS };
const CONTAINING = listShelf<string>(50);
const EDGES_OF_TYPE = listShelf<GraphEdge>(100, (change, edges, start) =>
  change.edges(edges, ({ type, to }) => edgeProperty(type, keyOfId(to)?.type).startsWith(start)),
);

type TokensRow = [searchFile: string, tokens: string];
const TOKENS_ROW = '[n.searchFile, n.tokens]';
type RecordRow = [record: string, stamp: string];
const RECORD_ROW = '[n.record, n.stamp]';

/** Full text finds the files, but not which of their tokens matched. Those are cut out of the stored list. */
const FIND_POSTINGS = `
  UNWIND $prefixes AS prefix
  CALL db.index.fulltext.queryNodes('search_tokens', '+build:' + $build + ' +tokens:' + prefix + '*') YIELD node
  UNWIND split(node.tokens, ' ' + prefix)[1..] AS rest
  WITH prefix, prefix + split(left(rest, 255), ' ')[0] AS token, collect(DISTINCT node.searchFile) AS files
  RETURN [prefix, token, files] AS row`;

export class Neo4jReader extends CachedReader {
  constructor(private readonly snapshot: Snapshot) {
    super(snapshot.head, snapshot.cache);
  }

  async files(paths?: readonly string[]): Promise<FileRecord[]> {
    const records = await this.cache.get(RECORDS, '', async () => {
      const rows = await this.snapshot.rows<RecordRow>(
        `${matchUnder('n', 'FileData', '$build')} RETURN ${RECORD_ROW} AS row`,
      );
      return new Map(rows.map(recordOfRow).map((record) => [record.path, record]));
    });
    return paths ? [...new Set(paths)].flatMap((path) => records.get(path) ?? []) : [...records.values()];
  }

  async incompleteFiles(): Promise<FileRecord[]> {
    return (await this.files()).filter((record) => record.status !== 'indexed');
  }

  async filesContaining(text: string, { ignoreCase, among }: TextSearch): Promise<string[]> {
    const paths = await this.cache.get(CONTAINING, `${ignoreCase} ${text}`, () =>
      this.isLarge ? this.searchServer(text, ignoreCase) : this.searchHere(text, ignoreCase),
    );
    return paths.filter((path) => among?.has(path) ?? true);
  }

  async edgesOfType(type: EdgeType, to?: KeyType): Promise<GraphEdge[]> {
    const start = edgeProperty(type, to);
    const edges = await this.cache.get(EDGES_OF_TYPE, start, async () => {
      const rows = await this.snapshot.rows<[path: string, parts: string[]]>(
        `${matchUnder('n', 'Links', '$build')} WITH n, ${PACKED_EDGES} AS parts WHERE size(parts) > 0
         RETURN [n.path, parts] AS row`,
        { starts: [start] },
      );
      return gather(rows, ([path, parts]) => edgesIn(unescaped(path), parts));
    });
    return [...edges];
  }

  override async searchPostings(prefixes: readonly string[]): Promise<Posting[]> {
    if (this.isLarge || this.snapshot.postingQueries < POSTING_QUERIES_BEFORE_ALL)
      return super.searchPostings(prefixes);
    const all = await this.cache.get(ALL_POSTINGS, '', async () => {
      const cypher = `${matchUnder('n', 'FileData', '$build')} AND n.tokens IS NOT NULL RETURN ${TOKENS_ROW} AS row`;
      return this.postingsIn(await this.snapshot.rows<TokensRow>(cypher));
    });
    return [...new Set(gather(prefixes, (prefix) => (TOKEN.test(prefix) ? startingWith(all, prefix) : [])))];
  }

  /** From an earlier commit to this one, when only these files were written in between. */
  async changeIn(paths: string[]): Promise<Change> {
    const both = `[${RECORD_ROW}, CASE WHEN n.tokens IS NOT NULL THEN ${TOKENS_ROW} END]`;
    const [data, nodes, edges, sites] = await Promise.all([
      this.payloads<[RecordRow, TokensRow | null]>('FileData', both, paths),
      this.nodesInFiles(paths),
      this.loadEdgesFrom(paths, EDGE_TYPES),
      this.unresolvedInFiles(paths),
    ]);
    const present = data.filter((row) => row !== undefined);
    const records = present.map(([record]) => recordOfRow(record));
    const postings = this.postingsIn(present.map(([, tokens]) => tokens).filter((row) => row !== null));
    return new Change(new Set(paths), { records, nodes, edges: edges.flat(), sites, postings });
  }

  protected loadSources(paths: string[]): Promise<(string | undefined)[]> {
    return this.payloads('Source', 'n.text', paths);
  }

  protected async loadOutlines(paths: string[]): Promise<GraphNode[][]> {
    const outlines = await this.payloads('FileData', 'n.outline', paths);
    return outlines.map((json = '[]', index) => unpackNodes(paths[index]!, json));
  }

  protected async loadNamed(names: string[]): Promise<GraphNode[][]> {
    const rows = await this.snapshot.rows<NodeRow>(
      `UNWIND $names AS name
       MATCH (n:Code {build: $build, name: name}) USING INDEX SEEK n:Code(build, name) WHERE n.position IS NOT NULL
       RETURN ${NODE_ROW} AS row`,
      { names: [...new Set(names.map((name) => nameProperties(name).name))] },
    );
    return groupedBy(names, rows.map(nodeOfRow), (node) => node.name);
  }

  protected async loadMarked(): Promise<GraphNode[]> {
    return gather(await this.ofAllFiles('marked'), ([path, json]) => unpackNodes(unescaped(path), json));
  }

  protected async loadNames(): Promise<string[]> {
    return [...new Set(gather(await this.ofAllFiles('names'), ([, json]) => unpack<string[]>(json)))];
  }

  protected async loadEdgesFrom(paths: string[], types: readonly EdgeType[]): Promise<GraphEdge[][]> {
    const starts = types.map((type) => edgeProperty(type));
    const packed = await this.payloads<string[]>('Links', PACKED_EDGES, paths, { starts });
    return packed.map((parts = [], index) => edgesIn(paths[index]!, parts));
  }

  protected async loadEdgesTo(paths: string[]): Promise<GraphEdge[][]> {
    const cypher = `UNWIND $files AS file ${matchUnder('b', 'Code', '$build + file')}
      MATCH (a)-[edge:${LINK_TYPES}]->(b) RETURN ${EDGE_ROW} AS row`;
    const edges = (await this.rowsOfFiles<EdgeRow>(cypher, paths)).map(edgeOfRow);
    return groupedBy(paths, edges, (edge) => pathOfId(edge.to));
  }

  protected loadPackedSites(paths: string[]): Promise<(string | undefined)[]> {
    return this.payloads('Links', 'n.unresolved', paths);
  }

  protected async filesWithLinkTokens(tokens: string[]): Promise<string[]> {
    const paths = await this.snapshot.rows<string>(
      `UNWIND $alternatives AS tokens
       CALL db.index.fulltext.queryNodes('link_tokens', '+build:' + $build + ' +tokens:(' + tokens + ')') YIELD node
       RETURN DISTINCT node.path AS row`,
      { alternatives: batchesOf(tokens, TOKENS_PER_QUERY).map((part) => part.join(' ')) },
    );
    return paths.map(unescaped);
  }

  protected async loadPostings(prefixes: string[]): Promise<Posting[][]> {
    this.snapshot.postingQueries++;
    const rows = await this.snapshot.rows<[prefix: string, token: string, files: string[]]>(FIND_POSTINGS, {
      prefixes: prefixes.filter((prefix) => TOKEN.test(prefix)),
    });
    return groupedBy(prefixes, rows, ([prefix]) => prefix).map((group) =>
      group.map(([, token, files]) => ({ token, files: files.map((packed) => this.searchFile(packed)) })),
    );
  }

  protected async loadEntries(paths: string[]): Promise<(Uint8Array | undefined)[]> {
    const entries = await this.payloads('FileData', 'n.entries', paths);
    return entries.map((base64) => (base64 === undefined ? undefined : Buffer.from(base64, 'base64')));
  }

  private get isLarge(): boolean {
    return (this.snapshot.head.totals.sourceLength ?? 0) > MOST_SOURCE_TO_HOLD;
  }

  private postingsIn(rows: readonly TokensRow[]): Posting[] {
    return postingsOf(rows.map(([packed, tokens]) => ({ file: this.searchFile(packed), tokens })));
  }

  private async searchHere(text: string, ignoreCase: boolean): Promise<string[]> {
    const sources = await this.sources((await this.files()).map(({ path }) => path));
    const pattern = ignoreCase && new RegExp(eitherCase(text, 'u'), 'u');
    return [...sources]
      .filter(([, source]) => (pattern ? pattern.test(source) : source.includes(text)))
      .map(([path]) => path);
  }

  private async searchServer(text: string, ignoreCase: boolean): Promise<string[]> {
    const [test, wanted] = ignoreCase ? ['=~', `(?s).*?${eitherCase(text, 'x')}.*`] : ['CONTAINS', text];
    const cypher = `${matchUnder('n', 'Source', '$build')} AND n.text ${test} $wanted RETURN n.path AS row`;
    return (await this.snapshot.rows<string>(cypher, { wanted })).map(unescaped);
  }

  private searchFile(packed: string): SearchFile {
    const { searchFiles } = this.snapshot;
    if (!searchFiles.has(packed)) searchFiles.set(packed, unpackSearchFile(unpack(packed), searchFiles.size));
    return searchFiles.get(packed)!;
  }

  private ofAllFiles(property: string): Promise<[path: string, json: string][]> {
    return this.snapshot.rows(
      `${matchUnder('n', 'FileData', '$build')} AND n.${property} IS NOT NULL RETURN [n.path, n.${property}] AS row`,
    );
  }

  /** For each file, the value of an expression on `n`, its node with this label. */
  private async payloads<Value = string>(
    label: string,
    expression: string,
    paths: string[],
    parameters?: Parameters,
  ): Promise<(Value | undefined)[]> {
    const cypher = `UNWIND $files AS file ${matchKey('n', label, '$build + file')} RETURN [file, ${expression}] AS row`;
    const values = new Map(await this.rowsOfFiles<[string, Value | null]>(cypher, paths, parameters));
    return paths.map((path) => values.get(digest(path)) ?? undefined);
  }

  private async rowsOfFiles<Row>(cypher: string, paths: string[], parameters?: Parameters): Promise<Row[]> {
    const parts: Row[][] = [];
    for (const files of batchesOf(paths.map(digest), FILES_PER_QUERY)) {
      parts.push(await this.snapshot.rows<Row>(cypher, { ...parameters, files }));
    }
    return parts.flat() as Row[];
  }
}

function recordOfRow([record, stamp]: RecordRow): FileRecord {
  return { ...unpack<FileRecord>(record), stamp: unescaped(stamp) };
}

function edgesIn(path: string, parts: readonly string[]): GraphEdge[] {
  return gather(parts, (json) => unpackEdges(path, '', json));
}

/** A pattern for `text` with its ASCII letters in either case. JavaScript escapes with `u`, and Java with `x`. */
function eitherCase(text: string, escape: 'u' | 'x'): string {
  return text.replace(/./gsu, (character) =>
    /[A-Za-z]/.test(character)
      ? `[${character.toLowerCase()}${character.toUpperCase()}]`
      : `\\${escape}{${character.codePointAt(0)!.toString(16)}}`,
  );
}
