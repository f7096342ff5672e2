import { DamagedRecords, type RawRecord, RECORDS_FORMAT } from '../../contracts/records.ts';
import { pack, unpack } from '../storage/packing.ts';
import type { RecordTable, StoredRecord, Swap } from '../storage/records.ts';
import { type Database, whenFree } from './database.ts';
import { explained, isDamage } from './failures.ts';
import { SharedFile } from './shared-file.ts';

const TABLE = 'CREATE TABLE records (kind TEXT, id TEXT, format INTEGER, value TEXT, PRIMARY KEY (kind, id))';
const PUT = 'REPLACE INTO records VALUES (?, ?, ?, ?)';
const OF_KIND = 'SELECT format, value FROM records WHERE kind = ?';
const OF_OTHER_KINDS = 'FROM records WHERE kind NOT IN (SELECT value FROM json_each(?))';

const LOG_MILLISECONDS = 1000;

/** Opens its file on first use, and makes it on the first write. */
export class SqliteRecordTable implements RecordTable {
  private readonly file: SharedFile;
  private emptying?: NodeJS.Timeout;

  constructor(
    private readonly home: string,
    path: string,
  ) {
    this.file = new SharedFile(path, {
      fill: (database) => database.exec(TABLE),
      // Records cannot be rebuilt, so every commit is synced.
      setUp: (database) => database.sync('FULL'),
    });
  }

  async get(kind: string, ids: readonly string[]): Promise<(StoredRecord | undefined)[]> {
    if (this.file.isAbsent) return ids.map(() => undefined);
    return this.use((database) => whenFree(() => ids.map((id) => stored(database, kind, id))));
  }

  async list(kind: string, prefix: string): Promise<StoredRecord[]> {
    if (this.file.isAbsent) return [];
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
        else database.run(PUT, kind, pack(id), RECORDS_FORMAT, value);
        this.emptyLogSoon();
        return true;
      }),
    );
  }

  swapAll(swaps: readonly Swap[]): Promise<boolean> {
    return this.use((database) =>
      database.transaction(() => {
        if (swaps.some(({ kind, id, expected }) => stored(database, kind, id)?.value !== expected)) return false;
        for (const { kind, id, value } of swaps) database.run(PUT, kind, pack(id), RECORDS_FORMAT, value);
        this.emptyLogSoon();
        return true;
      }),
    );
  }

  async ids(kind: string): Promise<string[]> {
    if (this.file.isAbsent) return [];
    const sql = 'SELECT id FROM records WHERE kind = ?';
    return this.use((database) => whenFree(() => database.all<{ id: string }>(sql, kind).map(({ id }) => unpack(id))));
  }

  async size(without: readonly string[]): Promise<number> {
    if (this.file.isAbsent) return 0;
    const sql = `SELECT total(length(value)) AS size ${OF_OTHER_KINDS}`;
    return this.use((database) => whenFree(() => database.one<{ size: number }>(sql, pack(without))!.size));
  }

  async snapshot(without: readonly string[]): Promise<RawRecord[]> {
    if (this.file.isAbsent) return [];
    const sql = `SELECT kind, id, format, value ${OF_OTHER_KINDS}`;
    return this.use((database) =>
      whenFree(() => database.all<RawRecord>(sql, pack(without)).map((row) => ({ ...row, id: unpack(row.id) }))),
    );
  }

  close(): Promise<void> {
    clearTimeout(this.emptying);
    return this.file.close();
  }

  /** A server runs for days, and whoever copies the file alone must not miss its records. */
  private emptyLogSoon(): void {
    this.emptying ??= setTimeout(() => {
      this.emptying = undefined;
      if (this.file.isInPlace) this.use(async (database) => database.emptyLog()).catch(() => {});
    }, LOG_MILLISECONDS).unref();
  }

  private use<Result>(work: (database: Database) => Promise<Result>): Promise<Result> {
    return explained(this.home, async () => {
      try {
        return await work(await this.file.connection());
      } catch (error) {
        if (!isDamage(error)) throw error;
        const advice =
          'Move it away with its -wal file, and run `codeatlas backup restore FILE --access --remotes` with your last backup.';
        throw new DamagedRecords('unavailable', `${this.file.path} is damaged. ${advice}`, { cause: error });
      }
    });
  }
}

function stored(database: Database, kind: string, id: string): StoredRecord | undefined {
  return database.one<StoredRecord>(`${OF_KIND} AND id = ?`, kind, pack(id));
}
