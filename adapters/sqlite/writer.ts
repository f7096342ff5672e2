import type { FileRecord, Generation } from '../../contracts/repository.ts';
import type { FileContent, FileLinks, GraphWriter } from '../../contracts/store.ts';
import { type Database, openDatabase } from './database.ts';
import { Delta } from './delta.ts';
import { INDEXES, parseHead, readHead, TABLES } from './schema.ts';

/** A new build needs no journal, because nobody reads it until it is complete. */
const BEGIN_BUILD = `
  PRAGMA page_size = 16384;
  PRAGMA journal_mode = OFF;
  PRAGMA synchronous = OFF;
  BEGIN;
  ${TABLES}`;

/** Turning on the log also syncs the file, so that a published build survives a power cut. */
const COMMIT_BUILD = `
  ${INDEXES}
  COMMIT;
  PRAGMA synchronous = NORMAL;
  PRAGMA journal_mode = WAL;`;

const BEGIN_UPDATE = `
  PRAGMA synchronous = NORMAL;
  BEGIN IMMEDIATE;`;

/** Every process that starts must read the whole log, so it is emptied at once, unless a reader still needs it. */
const COMMIT_UPDATE = `
  COMMIT;
  PRAGMA wal_checkpoint(TRUNCATE);`;

export interface WriteTarget {
  /** The file of the last generation, if there is one. */
  current: string | undefined;
  /** Where a build from nothing goes. */
  fresh: string;
  /** Called once the commit is in the file. */
  committed(isFresh: boolean): Promise<void>;
}

/** Either updates the current build in one transaction, or makes a new build beside it. */
export class SqliteWriter implements GraphWriter {
  private isFresh: boolean;
  private open?: Promise<{ database: Database; delta: Delta }>;
  private ended?: { reason: unknown };

  constructor(private readonly target: WriteTarget) {
    this.isFresh = target.current === undefined;
  }

  async startAfresh(): Promise<void> {
    if (this.open) throw new Error('startAfresh must come before any other change.');
    this.isFresh = true;
  }

  removeFiles(paths: readonly string[]): Promise<void> {
    return this.step((delta) => delta.removeFiles(paths));
  }

  putFiles(files: readonly FileContent[]): Promise<void> {
    return this.step((delta) => delta.putFiles(files));
  }

  restamp(files: readonly Pick<FileRecord, 'path' | 'stamp'>[]): Promise<void> {
    return this.step((delta) => delta.restamp(files));
  }

  putLinks(links: readonly FileLinks[]): Promise<void> {
    return this.step((delta) => delta.putLinks(links));
  }

  async commit(generation: Generation): Promise<void> {
    await this.step((delta, database) => {
      delta.finish(generation);
      database.exec(this.isFresh ? COMMIT_BUILD : COMMIT_UPDATE);
    });
    await this.end();
    await this.target.committed(this.isFresh);
  }

  /** Drops whatever is not committed. */
  async end(): Promise<void> {
    this.ended ??= { reason: new Error('This write has ended.') };
    const { open } = this;
    this.open = undefined;
    (await open?.catch(() => undefined))?.database.close();
  }

  private async step(change: (delta: Delta, database: Database) => void): Promise<void> {
    if (!this.ended) this.open ??= this.begin();
    const open = await this.open;
    if (this.ended) throw this.ended.reason;
    try {
      change(open!.delta, open!.database);
    } catch (reason) {
      // Half a batch must never be committed, and SQLite may have left the transaction by itself.
      this.ended = { reason };
      throw reason;
    }
  }

  private async begin(): Promise<{ database: Database; delta: Delta }> {
    const { isFresh, target } = this;
    let delta!: Delta;
    const database = await openDatabase(isFresh ? target.fresh : target.current!, (opened) => {
      opened.exec(isFresh ? BEGIN_BUILD : BEGIN_UPDATE);
      delta = new Delta(opened, isFresh ? undefined : parseHead(readHead(opened)));
    });
    return { database, delta };
  }
}
