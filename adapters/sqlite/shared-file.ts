import { type BigIntStats, existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { Damage } from '../storage/packing.ts';
import { type Database, openDatabase } from './database.ts';
import { closedStore } from './failures.ts';
import { mending, withLockOf } from './lock.ts';
import { freeFromFolders, LOG_ENDINGS } from './places.ts';

/**
 * A lasting connection to whichever database lies at a path. One that stayed with a deleted or replaced file would
 * write what no other process ever sees.
 */
export class SharedFile {
  private opening?: Promise<Database>;
  private inode?: bigint;
  private isClosed = false;

  constructor(
    readonly path: string,
    private readonly parts: {
      /** Makes the tables of a new file. It runs in a transaction. */
      fill(database: Database): void;
      setUp(database: Database): void;
    },
  ) {}

  async connection(): Promise<Database> {
    for (;;) {
      this.requireOpen();
      const opening = (this.opening ??= this.openAndNote());
      const database = await opening.catch((error: unknown) => {
        if (this.opening === opening) this.opening = undefined;
        throw error;
      });
      if (this.opening !== opening) continue;
      if (this.isInPlace) return database;
      this.opening = undefined;
      database.close();
    }
  }

  /** Whether the file that was opened last is still the one at the path. */
  get isInPlace(): boolean {
    return this.inode !== undefined && this.inode === this.stats()?.ino;
  }

  /** Whether the file is yet to be made. Asking does not make it. */
  get isAbsent(): boolean {
    this.requireOpen();
    return !existsSync(this.path);
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.disconnect();
  }

  /** For work that met damage, in a file that can be made again. */
  async mend<Result>(work: (database: Database) => Promise<Result>): Promise<Result> {
    await this.disconnect();
    return mending(this.path, { open: () => this.open(this.stats()), replace: () => this.replace() }, work);
  }

  /** The next use connects again. */
  private async disconnect(): Promise<void> {
    const { opening } = this;
    this.opening = undefined;
    (await opening?.catch(() => undefined))?.close();
  }

  private requireOpen(): void {
    if (this.isClosed) throw closedStore();
  }

  private stats(): BigIntStats | undefined {
    return statSync(this.path, { bigint: true, throwIfNoEntry: false });
  }

  private async openAndNote(): Promise<Database> {
    const stats = this.stats() ?? (await this.create());
    this.inode = stats?.ino;
    return this.open(stats);
  }

  private async open(stats: BigIntStats | undefined): Promise<Database> {
    // Opening an empty file would delete its log.
    if (!stats?.size || !stats.isFile()) throw new Damage('It is empty, or no file.');
    return openDatabase(this.path, this.parts.setUp, { keepsLog: true });
  }

  private create(): Promise<BigIntStats | undefined> {
    return withLockOf(this.path, async () => {
      if (!existsSync(this.path)) await this.replace();
      return this.stats();
    });
  }

  /** The file gets its name once it is whole. So an empty one is always damaged, and never one that is being made. */
  private async replace(): Promise<void> {
    const { path } = this;
    const draft = `${path}.new`;
    freeFromFolders(draft, path, ...LOG_ENDINGS.map((ending) => path + ending));
    for (const ending of ['', ...LOG_ENDINGS]) rmSync(draft + ending, { force: true });
    const database = await openDatabase(draft, (opened) => {
      opened.exec('PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN');
      this.parts.fill(opened);
      opened.exec('COMMIT; PRAGMA synchronous = NORMAL; PRAGMA journal_mode = WAL');
    });
    database.close();
    // It goes before its log, which a process that opened it in between would make again.
    rmSync(path, { force: true });
    // SQLite would apply the log of the file that is gone, which may also be all that is left of it.
    if (statSync(`${path}-wal`, { throwIfNoEntry: false })?.size) renameSync(`${path}-wal`, `${path}-wal.orphan`);
    for (const ending of LOG_ENDINGS) rmSync(path + ending, { force: true });
    renameSync(draft, path);
  }
}
