import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import type { ParsedFile } from '../../contracts/parsing.ts';
import type { ParseCache } from '../../contracts/store.ts';
import { type Database, openDatabase, whenFree } from './database.ts';
import { closedStore, explained, isDamage, isNotWritable } from './failures.ts';
import { mending } from './lock.ts';
import { makeFolder } from './places.ts';
import { pack, unpack } from '../storage/packing.ts';

/**
 * Entries are mostly appended, which a rollback journal writes once and a log would write twice. Nothing is synced:
 * checksums catch what a power cut leaves behind.
 */
const SCHEMA = `
  PRAGMA page_size = 16384;
  PRAGMA synchronous = OFF;
  CREATE TABLE IF NOT EXISTS entries (key TEXT UNIQUE, facts_sum INTEGER, rest_sum INTEGER, facts BLOB, rest BLOB);`;

interface Row {
  key: string;
  facts: Uint8Array | null;
  facts_sum: number;
  rest: Uint8Array;
  rest_sum: number;
}

export class SqliteParseCache implements ParseCache {
  private isClosed = false;
  private database?: Promise<Database>;

  constructor(
    private readonly home: string,
    private readonly file: string,
  ) {}

  get(keys: readonly string[]): Promise<Map<string, ParsedFile>> {
    return this.select('facts, facts_sum, rest, rest_sum', keys, (row) => {
      if (checksum(row.key, row.facts) !== row.facts_sum || checksum(row.key, row.rest) !== row.rest_sum)
        return undefined;
      const parsed = deserialize(row.rest) as ParsedFile;
      return row.facts ? { ...parsed, facts: row.facts } : parsed;
    });
  }

  getFacts(keys: readonly string[]): Promise<Map<string, Uint8Array>> {
    return this.select('facts, facts_sum', keys, ({ key, facts, facts_sum }) =>
      facts && checksum(key, facts) === facts_sum ? facts : undefined,
    );
  }

  async put(entries: ReadonlyMap<string, ParsedFile>): Promise<void> {
    if (entries.size === 0) return;
    await this.use((database) =>
      database.transaction(() => {
        for (const [key, { facts = null, ...parsed }] of entries) {
          const rest = serialize(parsed);
          const sql = 'REPLACE INTO entries VALUES (?, ?, ?, ?, ?)';
          database.run(sql, pack(key), checksum(pack(key), facts), checksum(pack(key), rest), facts, rest);
        }
      }),
    );
  }

  async prune(keep: ReadonlySet<string>): Promise<void> {
    await this.use((database) =>
      database.transaction(() => {
        if (database.one<{ count: number }>('SELECT count(*) AS count FROM entries')!.count <= 2 * keep.size) return;
        const others = database
          .all<{ id: number; key: string }>(
            'SELECT rowid AS id, key FROM entries INDEXED BY sqlite_autoindex_entries_1',
          )
          .filter((row) => !keep.has(unpack(row.key)))
          .sort((a, b) => b.id - a.id);
        // Going well below the limit spares the next updates this scan.
        for (const { id } of others.slice(keep.size >> 1)) database.run('DELETE FROM entries WHERE rowid = ?', id);
      }),
    );
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.disconnect();
  }

  private async disconnect(): Promise<void> {
    const { database } = this;
    this.database = undefined;
    (await database?.catch(() => undefined))?.close();
  }

  private async select<Found>(
    columns: string,
    keys: readonly string[],
    decode: (row: Row) => Found | undefined,
  ): Promise<Map<string, Found>> {
    const found = new Map<string, Found>();
    if (keys.length === 0) return found;
    const sql = `SELECT key, ${columns} FROM entries WHERE key IN (SELECT value FROM json_each(?))`;
    await this.use(async (database) => {
      for (const row of await whenFree(() => database.all<Row>(sql, pack(keys.map(pack))))) {
        const value = decode(row);
        if (value) found.set(unpack(row.key), value);
      }
    });
    return found;
  }

  private use(work: (database: Database) => Promise<void>): Promise<void> {
    return explained(this.home, async () => {
      const opening = (this.database ??= this.open());
      try {
        await work(await opening);
      } catch (error) {
        // Other work may have met the same damage first, and closed the connection under this one.
        if (this.database === opening) {
          await this.disconnect();
          // An open file that was deleted, as by another process that found it damaged, counts as read-only.
          if (!isDamage(error) && !isNotWritable(error)) throw error;
        }
        if (this.isClosed) throw closedStore();
        await mending(this.file, { open: () => this.open(), replace: () => rmSync(this.file, { force: true }) }, work);
      }
    });
  }

  private async open(): Promise<Database> {
    if (this.isClosed) throw closedStore();
    makeFolder(dirname(this.file), 1);
    return openDatabase(this.file, (opened) => opened.exec(SCHEMA));
  }
}

/** It covers the key, since a damaged index can lead to another entry's row. Damage can also change a value's type. */
function checksum(key: string, bytes: Uint8Array | null): number {
  const ofKey = crc32(String(key));
  // For no bytes, zlib may drop the sum so far.
  return bytes instanceof Uint8Array && bytes.length > 0 ? crc32(bytes, ofKey) : ofKey;
}
