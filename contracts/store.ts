import { CodeatlasError } from './errors.ts';
import {
  EDGE_TYPES,
  type EdgeType,
  type GraphEdge,
  type GraphNode,
  type KeyType,
  type NodeType,
  type UnresolvedSite,
} from './graph.ts';
import type { ParsedFile } from './parsing.ts';
import type { Records } from './records.ts';
import type { FileRecord, Generation, Repository } from './repository.ts';
import type { Posting, SearchDetails, SearchDocuments, SearchTotals } from './search.ts';

/** Keeps graphs. It is narrow and batched: ranking, traversal and judging are written once, above it. */
export interface Store {
  repositories(): Promise<Repository[]>;
  /** Adds or replaces by id. Fails with `invalid_input` when another repository has that name. */
  saveRepository(repository: Repository): Promise<void>;
  /** Forgets a repository and its graph. */
  removeRepository(id: string): Promise<void>;
  /** The current generation of every indexed repository, by id, in one round trip. */
  generations(): Promise<Map<string, Generation>>;
  /** The ids of the repositories that are worth reading for this. It may name too many, but never too few. */
  repositoriesWith(wanted: Wanted): Promise<string[]>;

  /**
   * Runs `work` on one complete generation, whatever is written meanwhile. `work` may be run again, so it must have no
   * effects. Fails with `not_indexed` until a first generation is committed.
   */
  read<Result>(repositoryId: string, work: (graph: GraphReader) => Promise<Result>): Promise<Result>;
  /**
   * Runs `work` as the repository's only writer, across processes, waiting for its turn. A writer that dies frees the
   * turn. Nothing is visible before `commit`, and nothing is kept without it. `read` works inside `work`, and sees the
   * generation before.
   */
  write<Result>(repositoryId: string, work: (writer: GraphWriter) => Promise<Result>): Promise<Result>;

  /** The cache of parse results that all checkouts with this identity share. */
  parseCache(identity: string): ParseCache;
  /** Goes with its repository. */
  derived(repositoryId: string): DerivedCache;
  readonly records: Records;
  /** Runs a user's read-only query on all graphs. A store without Cypher fails with `invalid_input`. */
  cypher(query: string, limits: CypherLimits): Promise<CypherResult>;
  /** Fails with `unavailable` while the store cannot work. */
  ping(): Promise<void>;
  close(): Promise<void>;
}

export interface CypherLimits {
  rows: number;
  seconds: number;
}

export interface CypherResult {
  columns: string[];
  /** JSON values. */
  rows: unknown[][];
  /** There were more rows. */
  isCut: boolean;
}

/** Any one of these is enough. */
export interface Wanted {
  /** Of files and symbols, as for `nodesByName`. */
  names?: readonly string[];
  /** Ids of packages and keys that an edge ends in. */
  targets?: readonly string[];
}

/**
 * What was costly to work out from a repository, and can be worked out again. Each name holds one text, which must
 * itself tell what it was made from. Any entry may vanish at any time.
 */
export interface DerivedCache {
  get(name: string): Promise<string | undefined>;
  put(name: string, text: string): Promise<void>;
}

export interface TextSearch {
  /** ASCII letters match in either case. */
  ignoreCase: boolean;
  /** Only these files are searched. */
  among?: ReadonlySet<string>;
}

/** Lists come in no promised order, and what does not exist is left out. Their items may be shared: never change one. */
export interface GraphReader {
  readonly generation: Generation;
  counts(): Promise<GraphCounts>;
  /** The records of these paths, or of every file. */
  files(paths?: readonly string[]): Promise<FileRecord[]>;
  /** Skipped and partly parsed files. */
  incompleteFiles(): Promise<FileRecord[]>;
  sources(paths: readonly string[]): Promise<Map<string, string>>;
  /** The paths of the files whose source holds `text`. */
  filesContaining(text: string, options: TextSearch): Promise<string[]>;

  nodesById(ids: readonly string[]): Promise<GraphNode[]>;
  /** Files and symbols with exactly these names. A file's name is the last part of its path. */
  nodesByName(names: readonly string[]): Promise<GraphNode[]>;
  /** Each file's own node and its symbols. */
  nodesInFiles(paths: readonly string[]): Promise<GraphNode[]>;
  /** The files and symbols that have `marks`. */
  markedNodes(): Promise<GraphNode[]>;
  /** Every distinct name, to suggest near matches from. */
  names(): Promise<string[]>;

  edgesFrom(ids: readonly string[], types: readonly EdgeType[]): Promise<GraphEdge[]>;
  edgesTo(ids: readonly string[], types: readonly EdgeType[]): Promise<GraphEdge[]>;
  /** With `to`, only those that lead to keys of that type. */
  edgesOfType(type: EdgeType, to?: KeyType): Promise<GraphEdge[]>;
  unresolvedByName(names: readonly string[]): Promise<UnresolvedSite[]>;
  unresolvedInFiles(paths: readonly string[]): Promise<UnresolvedSite[]>;
  unresolvedImports(): Promise<UnresolvedSite[]>;
  /** The files whose links depended on any of these keys. It may name too many, but never too few. */
  dependents(keys: readonly number[]): Promise<string[]>;

  searchTotals(): Promise<SearchTotals>;
  /** Each token that starts with one of these, once. A file's tokens are its `SearchDocuments`' and its `pathTokens`. */
  searchPostings(prefixes: readonly string[]): Promise<Posting[]>;
  searchDetails(paths: readonly string[]): Promise<Map<string, SearchDetails>>;
}

export interface GraphCounts {
  nodes: Partial<Record<NodeType, number>>;
  edges: Partial<Record<EdgeType, number>>;
  unresolvedCalls: number;
}

/** A delta arrives in batches, so that writing overlaps parsing and memory stays flat. Files come before links. */
export interface GraphWriter {
  /** Builds the next generation from nothing instead of from the last one. Call it before anything else. */
  startAfresh(): Promise<void>;
  /** Removes files, with everything that belongs to them. */
  removeFiles(paths: readonly string[]): Promise<void>;
  /** Adds or replaces files, and drops their own links. Edges into them stay, because edges name ids. */
  putFiles(files: readonly FileContent[]): Promise<void>;
  /** Notes new stamps for files whose bytes are unchanged. */
  restamp(files: readonly Pick<FileRecord, 'path' | 'stamp'>[]): Promise<void>;
  /** Replaces the links of these files. */
  putLinks(links: readonly FileLinks[]): Promise<void>;
  commit(generation: Generation): Promise<void>;
}

export interface FileContent {
  record: FileRecord;
  /** Absent for a skipped file. The first node is the file's own, and the rest follow `ParsedFile.symbols`. */
  content?: { text: string; nodes: GraphNode[]; search: SearchDocuments };
}

export interface FileLinks {
  path: string;
  edges: GraphEdge[];
  unresolved: UnresolvedSite[];
  /** Unsigned 32-bit hashes of everything that linking this file looked up, found or not. */
  dependencies: number[];
}

/** Any entry may vanish at any time: a miss is mended by parsing again. */
export interface ParseCache {
  /** A store that keeps only the link facts finds nothing here. */
  get(keys: readonly string[]): Promise<Map<string, ParsedFile>>;
  /** Only the link facts, which is much less to read. */
  getFacts(keys: readonly string[]): Promise<Map<string, Uint8Array>>;
  put(entries: ReadonlyMap<string, ParsedFile>): Promise<void>;
  /** Drops the oldest entries outside `keep` once they outnumber it. */
  prune(keep: ReadonlySet<string>): Promise<void>;
}

/** Gives nothing until a first generation is committed. */
export function generationOf(store: Store, id: string): Promise<Generation | undefined> {
  return ifIndexed(store.read(id, async (graph) => graph.generation));
}

/** The result of a read, or nothing when its repository is not indexed. */
export function ifIndexed<Result>(reading: Promise<Result>): Promise<Result | undefined> {
  return reading.catch((error: unknown) => {
    if (isNotIndexed(error)) return undefined;
    throw error;
  });
}

export function isNotIndexed(error: unknown): error is CodeatlasError {
  return error instanceof CodeatlasError && error.code === 'not_indexed';
}

export async function holdsAny(graph: GraphReader, { names = [], targets = [] }: Wanted): Promise<boolean> {
  if (names.length > 0 && (await graph.nodesByName(names)).length > 0) return true;
  return targets.length > 0 && (await graph.edgesTo(targets, EDGE_TYPES)).length > 0;
}
