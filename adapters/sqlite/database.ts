import { createRequire } from 'node:module';
import type * as Sqlite from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import { isBusy, isNotWritable } from './failures.ts';
import { freeFromFolders, LOG_ENDINGS } from './places.ts';

export type Value = string | number | Uint8Array | null;

interface Options {
  readOnly?: boolean;
  /**
   * For a database that has its tables. Closing empties its log, and leaves the log's files, without which it cannot be
   * read on a full or read-only disk.
   */
  keepsLog?: boolean;
}

const LONGEST_PAUSE_MS = 50;

/** One connection, which keeps its prepared statements. */
export class Database {
  private readonly connection: Sqlite.DatabaseSync;
  private readonly statements = new Map<string, Sqlite.StatementSync>();

  private readonly schema: 'main' | 'attached';

  constructor(
    private readonly file: string,
    { readOnly = false, keepsLog = false }: Options = {},
  ) {
    // One driver ends a closed connection only when its statements are garbage collected. Detaching is immediate.
    this.schema = keepsLog ? 'attached' : 'main';
    this.connection = new (driver().DatabaseSync)(keepsLog ? ':memory:' : file, { readOnly });
    try {
      if (keepsLog) this.run('ATTACH ? AS attached', file);
    } catch (error) {
      this.connection.close();
      throw error;
    }
  }

  get userVersion(): number {
    return this.one<{ user_version: number }>(`PRAGMA ${this.schema}.user_version`)!.user_version;
  }

  sync(level: 'NORMAL' | 'FULL'): void {
    this.exec(`PRAGMA ${this.schema}.synchronous = ${level}`);
  }

  exec(sql: string): void {
    this.connection.exec(sql);
  }

  /** Gives the id of the last inserted row. */
  run(sql: string, ...values: Value[]): number {
    return Number(this.prepared(sql).run(...values).lastInsertRowid);
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.prepared(sql).all(...values) as Row[];
  }

  /** For statements with at most one row. They run to their end, so that none keeps a snapshot or a lock. */
  one<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** Runs `work` as one transaction, once no other connection writes. */
  transaction<Result>(work: () => Result): Promise<Result> {
    return whenFree(() => {
      this.exec('BEGIN IMMEDIATE');
      try {
        const result = work();
        this.exec('COMMIT');
        return result;
      } catch (error) {
        this.rollBack();
        throw error;
      }
    });
  }

  /** Rolls back what is not committed. */
  close(): void {
    this.rollBack();
    if (this.schema === 'attached') this.detach();
    this.statements.clear();
    this.connection.close();
  }

  /** Moves the log into the file, as far as readers allow. What it cannot move is still safe in the log. */
  emptyLog(): void {
    try {
      this.exec(`PRAGMA ${this.schema}.wal_checkpoint(TRUNCATE)`);
    } catch {
      // The disk is full or read-only.
    }
  }

  rollBack(): void {
    try {
      this.exec('ROLLBACK');
    } catch {
      // There was no transaction. SQLite also ends one by itself after some failures, such as a full disk.
    }
  }

  /** The last connection deletes the files of the log unless it is read-only, so such a one outlasts this. */
  private detach(): void {
    this.emptyLog();
    let last: Database | undefined;
    try {
      last = new Database(this.file, { readOnly: true });
      last.exec('PRAGMA user_version');
    } catch {
      // The next process makes them again, or reports what is wrong.
    }
    this.exec('DETACH attached');
    last?.close();
  }

  private prepared(sql: string): Sqlite.StatementSync {
    let statement = this.statements.get(sql);
    if (!statement) this.statements.set(sql, (statement = this.connection.prepare(sql)));
    return statement;
  }
}

/** Opens a database and sets it up, and leaves nothing open when that fails. */
export async function openDatabase(
  file: string,
  setUp: (database: Database) => void,
  options?: Options,
): Promise<Database> {
  // With a folder for its shared memory, a database opens, and then refuses every write.
  freeFromFolders(`${file}-shm`);
  const open = (): Database => {
    const database = new Database(file, options);
    try {
      setUp(database);
      return database;
    } catch (error) {
      database.close();
      throw error;
    }
  };
  return whenFree(open).catch((error: unknown) => {
    const wasFreed = freeFromFolders(file, ...LOG_ENDINGS.map((ending) => file + ending));
    // Another process may have moved the folder that was in the way.
    if (!wasFreed && !isNotWritable(error)) throw error;
    return whenFree(open);
  });
}

/** Tries again while another connection is in the way. SQLite's own waiting would block the event loop. */
export async function whenFree<Result>(attempt: () => Result): Promise<Result> {
  for (let pause = 1; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    try {
      return attempt();
    } catch (error) {
      if (!isBusy(error)) throw error;
    }
    await sleep(pause);
  }
}

let loaded: typeof Sqlite | undefined;

function driver(): typeof Sqlite {
  return (loaded ??= builtInDriver() ?? (createRequire(import.meta.url)('@photostructure/sqlite') as typeof Sqlite));
}

function builtInDriver(): typeof Sqlite | undefined {
  // Loading `node:sqlite` warns that it is experimental, which users can do nothing about.
  const { emitWarning } = process;
  process.emitWarning = (): void => {};
  const builtIn = process.getBuiltinModule('node:sqlite') as typeof Sqlite | undefined;
  process.emitWarning = emitWarning;
  if (!builtIn) return undefined;
  // Its first releases were built without full-text search.
  const probe = new builtIn.DatabaseSync(':memory:');
  const hasFullText = probe.prepare("SELECT 1 WHERE sqlite_compileoption_used('ENABLE_FTS5')").get();
  probe.close();
  return hasFullText ? builtIn : undefined;
}
