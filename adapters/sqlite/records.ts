import { statSync } from 'node:fs';
import { CodeatlasError } from '../../contracts/errors.ts';
import { RECORDS_FORMAT } from '../../contracts/records.ts';
import { pack } from '../storage/packing.ts';
import type { RecordTable, StoredRecord } from '../storage/records.ts';
import { type Database, openDatabase, whenFree } from './database.ts';
import { explained, isDamage } from './failures.ts';

/** Records cannot be rebuilt, so every commit is synced. */
const SCHEMA = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  CREATE TABLE IF NOT EXISTS records (kind TEXT, id TEXT, format INTEGER, value TEXT, PRIMARY KEY (kind, id));`;
const OF_KIND = 'SELECT format, value FROM records WHERE kind = ?';

/** Opens its file on first use, and makes it on the first write. */
export class SqliteRecordTable implements RecordTable {
  private database?: Promise<Database>;

  constructor(
    private readonly home: string,
    private readonly file: string,
  ) {}

  async get(kind: string, ids: readonly string[]): Promise<(StoredRecord | undefined)[]> {
    if (this.isEmpty) return ids.map(() => undefined);
    return this.use((database) => whenFree(() => ids.map((id) => stored(database, kind, id))));
  }

  async list(kind: string, prefix: string): Promise<StoredRecord[]> {
    if (this.isEmpty) return [];
    // Ids are stored as JSON, and no text in UTF-8 has the byte FF.
    const sql = `${OF_KIND} AND id >= ? AND id < ? || x'ff'`;
    const start = pack(prefix).slice(0, -1);
    return this.use((database) => whenFree(() => database.all<StoredRecord>(sql, kind, start, start)));
  }

  swap(kind: string, id: string, expected: string | undefined, value: string | undefined): Promise<boolean> {
    return this.use((database) =>
      database.transaction(() => {
        if (stored(database, kind, id)?.value !== expected) return false;
        if (value === undefined) database.run('DELETE FROM records WHERE kind = ? AND id = ?', kind, pack(id));
        else database.run('REPLACE INTO records VALUES (?, ?, ?, ?)', kind, pack(id), RECORDS_FORMAT, value);
        return true;
      }),
    );
  }

  async close(): Promise<void> {
    (await this.database?.catch(() => undefined))?.close();
  }

  private get isEmpty(): boolean {
    return !this.database && !statSync(this.file, { throwIfNoEntry: false });
  }

  private use<Result>(work: (database: Database) => Promise<Result>): Promise<Result> {
    this.database ??= openDatabase(this.file, (opened) => opened.exec(SCHEMA)).catch((error: unknown) => {
      this.database = undefined;
      throw error;
    });
    const working = this.database.then(work).catch((error: unknown) => {
      if (!isDamage(error)) throw error;
      throw new CodeatlasError('unavailable', `${this.file} is damaged. Restore it from a backup.`, { cause: error });
    });
    return explained(this.home, () => working);
  }
}

function stored(database: Database, kind: string, id: string): StoredRecord | undefined {
  return database.one<StoredRecord>(`${OF_KIND} AND id = ?`, kind, pack(id));
}
