import { existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { Damage } from '../storage/packing.ts';
import { type Database, openDatabase } from './database.ts';
import { closedStore } from './failures.ts';
import { withLock } from './lock.ts';
import { freeFromFolders, LOG_ENDINGS, makeFolder } from './places.ts';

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
    return this.inode !== undefined && this.inode === statSync(this.path, { bigint: true, throwIfNoEntry: false })?.ino;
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

  /** The next use connects again. */
  async disconnect(): Promise<void> {
    const { opening } = this;
    this.opening = undefined;
    (await opening?.catch(() => undefined))?.close();
  }

  private requireOpen(): void {
    if (this.isClosed) throw closedStore();
  }

  private async openAndNote(): Promise<Database> {
    if (!existsSync(this.path)) await this.create();
    const stats = statSync(this.path, { bigint: true });
    this.inode = stats.ino;
    // Opening an empty file would delete its log.
    if (stats.size === 0n || !stats.isFile()) throw new Damage('It is empty, or no file.');
    return openDatabase(this.path, this.parts.setUp, { keepsLog: true });
  }

  /** The file gets its name once it is whole. So an empty one is always damaged, and never one that is being made. */
  private create(): Promise<void> {
    const { path } = this;
    const draft = `${path}.new`;
    makeFolder(dirname(path), 0);
    return withLock(`${path}.lock`, async () => {
      if (existsSync(path)) return;
      freeFromFolders(draft, ...LOG_ENDINGS.map((ending) => path + ending));
      for (const ending of ['', ...LOG_ENDINGS]) rmSync(draft + ending, { force: true });
      const database = await openDatabase(draft, (opened) => {
        opened.exec('PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN');
        this.parts.fill(opened);
        opened.exec('COMMIT; PRAGMA synchronous = NORMAL; PRAGMA journal_mode = WAL');
      });
      database.close();
      // SQLite would apply the log of the file that is gone, which may also be all that is left of it.
      if (statSync(`${path}-wal`, { throwIfNoEntry: false })?.size) renameSync(`${path}-wal`, `${path}-wal.orphan`);
      for (const ending of LOG_ENDINGS) rmSync(path + ending, { force: true });
      renameSync(draft, path);
    });
  }
}
