import { basename } from 'node:path';
import type { FileRecord, Generation } from '../../contracts/repository.ts';
import type { FileContent, FileLinks, GraphWriter } from '../../contracts/store.ts';
import { type Database, openDatabase } from './database.ts';
import { Delta } from './delta.ts';
import { checkFormat, INDEXES, parseHead, readHead, TABLES } from './schema.ts';

/**
 * A new build needs no journal, because nobody reads it until it is complete. A page is one block of the disk, so a
 * damaged block takes a page's header with it, which SQLite notices.
 */
const BEGIN_BUILD = `
  PRAGMA page_size = 4096;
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

export interface WriteTarget {
  /** The file of the last generation, if there is one. */
  current: string | undefined;
  /** Where a build from nothing goes. */
  fresh: string;
  /** Called once the commit is in the file. */
  committed(isFresh: boolean, commits: number): Promise<void>;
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
    let commits = 0;
    await this.step((delta, database) => {
      commits = delta.finish(generation);
      database.exec(this.isFresh ? COMMIT_BUILD : 'COMMIT');
    });
    await this.end();
    // The first reader makes the files of the log, for which there may be no room later.
    if (this.isFresh) (await openDatabase(this.target.fresh, checkFormat, { readOnly: true })).close();
    await this.target.committed(this.isFresh, commits);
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
    const file = isFresh ? target.fresh : target.current!;
    const setUp = (opened: Database): void => {
      if (!isFresh) opened.sync('NORMAL');
      opened.exec(isFresh ? BEGIN_BUILD : 'BEGIN IMMEDIATE');
      delta = new Delta(opened, basename(file), isFresh ? undefined : parseHead(readHead(opened)));
    };
    const database = await openDatabase(file, setUp, { keepsLog: !isFresh });
    return { database, delta };
  }
}
