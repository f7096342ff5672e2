import { crc32 } from 'node:zlib';
import { pathOfId } from '../../contracts/graph.ts';
import { groupBy } from '../../contracts/group-by.ts';
import type { FileRecord, Generation } from '../../contracts/repository.ts';
import type { FileContent, FileLinks } from '../../contracts/store.ts';
import { packEdges, packOutline } from '../storage/graph-rows.ts';
import { addTally, contentTally, linksTally, type Tally } from '../storage/head.ts';
import {
  bufferOf,
  linkTokens,
  nameKey,
  pack,
  packSearchFile,
  packSites,
  searchTokens,
  unpack,
} from '../storage/packing.ts';
import type { Database } from './database.ts';
import { edgeTypeBits, type SqliteHead } from './schema.ts';

const CONTENT_TABLES = ['sources', 'marked_nodes', 'search_entries', 'name_keys', 'search_tokens'];

/** Writes changes into a graph's open transaction, and keeps its totals. */
export class Delta {
  private readonly totals: Tally;

  constructor(
    private readonly database: Database,
    private readonly build: string,
    private readonly base?: SqliteHead,
  ) {
    this.totals = { ...base?.totals };
  }

  removeFiles(paths: readonly string[]): void {
    for (const file of paths.flatMap((path) => this.idOf(path) ?? []).sort((a, b) => a - b)) {
      this.removeLinks(file);
      if (this.subtract('outlines', file)) {
        for (const table of CONTENT_TABLES) this.removeRow(table, file);
      }
      this.removeRow('files', file);
    }
  }

  putFiles(files: readonly FileContent[]): void {
    const { database } = this;
    this.removeFiles(files.map(({ record }) => record.path));
    for (const { record, content } of files) {
      const { path } = record;
      const file = database.run(
        'INSERT INTO files VALUES (NULL, ?, ?, ?, ?)',
        pack(path),
        Number(record.status !== 'indexed'),
        content ? packSearchFile(record, content) : null,
        pack(record),
      );
      if (!content) continue;
      const { text, nodes, search } = content;
      const tally = contentTally(content);
      addTally(this.totals, tally, 1);
      const { outline, names, marked } = packOutline(path, nodes);
      this.insertBytes('sources', file, Buffer.from(text));
      database.run('INSERT INTO outlines VALUES (?, ?, ?, ?)', file, pack(tally), pack(names), outline);
      this.insertBytes('search_entries', file, bufferOf(search.entries));
      if (marked) database.run('INSERT INTO marked_nodes VALUES (?, ?)', file, marked);
      this.index('name_keys', file, names.map(nameKey).join(' '));
      this.index('search_tokens', file, searchTokens(path, content));
    }
  }

  restamp(files: readonly Pick<FileRecord, 'path' | 'stamp'>[]): void {
    for (const { path, stamp } of files) {
      const row = this.database.one<{ record: string }>('SELECT record FROM files WHERE path = ?', pack(path));
      if (!row) continue;
      const record = pack({ ...unpack<FileRecord>(row.record), stamp });
      this.database.run('UPDATE files SET record = ? WHERE path = ?', record, pack(path));
    }
  }

  putLinks(batch: readonly FileLinks[]): void {
    const known = batch.map((links) => {
      const file = this.idOf(links.path);
      if (file === undefined) throw new Error(`Links were given for ${links.path}, which is not in the graph.`);
      return { file, links };
    });
    // A token index starts a new segment whenever ids go down.
    known.sort((a, b) => a.file - b.file);
    for (const { file } of known) this.removeLinks(file);
    for (const { file, links } of known) this.insertLinks(file, links);
  }

  /** Gives the number of this commit. */
  finish(generation: Generation): number {
    const commits = (this.base?.commits ?? 0) + 1;
    const head: SqliteHead = { build: this.build, commits, generation, totals: this.totals };
    this.database.run('REPLACE INTO head (rowid, state) VALUES (1, ?)', pack(head));
    return commits;
  }

  private insertBytes(table: 'sources' | 'search_entries', file: number, bytes: Buffer): void {
    this.database.run(`INSERT INTO ${table} VALUES (?, ?, ?)`, file, crc32(bytes), bytes);
  }

  private insertLinks(file: number, links: FileLinks): void {
    const { path, edges, unresolved } = links;
    for (const [target, group] of groupBy(edges, (edge) => pathOfId(edge.to))) {
      const types = edgeTypeBits(group.map(({ type }) => type));
      const packed = packEdges(path, target, group);
      this.database.run('INSERT INTO edges VALUES (?, ?, ?, ?)', file, pack(target), types, packed);
    }
    const tally = linksTally(links);
    addTally(this.totals, tally, 1);
    this.database.run('INSERT INTO links VALUES (?, ?, ?)', file, pack(tally), packSites(path, unresolved));
    this.index('link_keys', file, linkTokens(links));
  }

  private removeLinks(file: number): void {
    if (!this.subtract('links', file)) return;
    this.database.run('DELETE FROM edges WHERE file = ?', file);
    this.removeRow('link_keys', file);
  }

  /** Removes a row that has a tally, and tells whether there was one. */
  private subtract(table: 'outlines' | 'links', file: number): boolean {
    const row = this.database.one<{ tally: string }>(`SELECT tally FROM ${table} WHERE file = ?`, file);
    if (!row) return false;
    addTally(this.totals, unpack<Tally>(row.tally), -1);
    this.removeRow(table, file);
    return true;
  }

  private index(table: string, file: number, tokens: string): void {
    this.database.run(`INSERT INTO ${table} (rowid, tokens) VALUES (?, ?)`, file, tokens);
  }

  private removeRow(table: string, file: number): void {
    this.database.run(`DELETE FROM ${table} WHERE rowid = ?`, file);
  }

  private idOf(path: string): number | undefined {
    return this.database.one<{ id: number }>('SELECT id FROM files WHERE path = ?', pack(path))?.id;
  }
}
