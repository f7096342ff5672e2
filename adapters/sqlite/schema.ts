import { EDGE_TYPES, type EdgeType } from '../../contracts/graph.ts';
import type { Head } from '../storage/head.ts';
import { Damage, unpack } from '../storage/packing.ts';
import type { Database } from './database.ts';

/** Raise it with any change to how things are stored. Graphs and caches of another are rebuilt. */
export const FORMAT_VERSION = 5;

/**
 * An inverted index from tokens to file ids, with no text and no positions. A larger buffer means fewer merges. Its
 * blocks have no checksum, so each must fit into one page.
 */
function tokenIndex(name: string): string {
  return `
    CREATE VIRTUAL TABLE ${name}
      USING fts5(tokens, content='', contentless_delete=1, detail=none, tokenize="ascii tokenchars '_'");
    INSERT INTO ${name} (${name}, rank) VALUES ('hashsize', ${8 << 20}), ('pgsz', 3800);`;
}

/**
 * Rows are per file, or per pair of files, because a row costs far more to write than the bytes in it. A replaced
 * file gets a new id, and no id is used twice, so what was read under an id stays true.
 */
export const TABLES = `
  PRAGMA user_version = ${FORMAT_VERSION};
  CREATE TABLE head (state TEXT);
  CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT UNIQUE, incomplete INTEGER, search_file TEXT, record TEXT
  );
  CREATE TABLE sources (file INTEGER PRIMARY KEY, checksum INTEGER, text BLOB);
  CREATE TABLE outlines (file INTEGER PRIMARY KEY, tally TEXT, names TEXT, nodes TEXT);
  CREATE TABLE marked_nodes (file INTEGER PRIMARY KEY, nodes TEXT);
  CREATE TABLE search_entries (file INTEGER PRIMARY KEY, checksum INTEGER, entries BLOB);
  CREATE TABLE links (file INTEGER PRIMARY KEY, tally TEXT, unresolved TEXT);
  CREATE TABLE edges (file INTEGER, target TEXT, types INTEGER, edges TEXT);
  ${tokenIndex('name_keys')}
  ${tokenIndex('link_keys')}
  ${tokenIndex('search_tokens')}
  CREATE VIRTUAL TABLE search_postings USING fts5vocab(search_tokens, instance);`;

export const INDEXES = `
  CREATE INDEX incomplete_files ON files (id) WHERE incomplete;
  CREATE INDEX edges_by_file ON edges (file);
  CREATE INDEX edges_by_target ON edges (target);`;

export interface SqliteHead extends Head {
  /** The name of its file. SQLite takes any log that lies beside a database, and every log holds a head. */
  build: string;
  /** Rises with every commit, which the generation's number need not. */
  commits: number;
}

export function checkFormat(database: Database): void {
  const version = database.userVersion;
  if (version !== FORMAT_VERSION) throw new Damage(`The graph has format ${version}.`);
}

export function readHead(database: Database): string {
  const row = database.one<{ state: string }>('SELECT state FROM head');
  if (!row) throw new Damage('The graph has no generation.');
  return row.state;
}

export function parseHead(state: string): SqliteHead {
  return unpack<SqliteHead>(state);
}

/** As the column `edges.types` holds them. */
export function edgeTypeBits(types: readonly EdgeType[]): number {
  return types.reduce((bits, type) => bits | (1 << EDGE_TYPES.indexOf(type)), 0);
}
