import { basename } from 'node:path';
import type { SearchFile } from '../../contracts/search.ts';
import type { GraphReader } from '../../contracts/store.ts';
import { Damage } from '../storage/packing.ts';
import { SnapshotCache } from '../storage/snapshot-cache.ts';
import { type Database, openDatabase, whenFree } from './database.ts';
import { SqliteReader } from './reader.ts';
import { checkFormat, parseHead, readHead, type SqliteHead } from './schema.ts';

const MOST_IDLE = 4;

/** The connections to one build. Each read has one to itself, because a snapshot belongs to a connection. */
export class ReaderPool {
  private readonly idle: Database[] = [];
  private readonly searchFiles = new Map<number, SearchFile>();
  private latest?: { state: string; head: SqliteHead; cache: SnapshotCache };
  private isClosed = false;

  constructor(readonly file: string) {}

  get hasIdle(): boolean {
    return this.idle.length > 0;
  }

  async read<Result>(leastCommits: number, work: (graph: GraphReader) => Promise<Result>): Promise<Result> {
    const database = this.idle.pop() ?? (await openDatabase(this.file, checkFormat, { readOnly: true }));
    let reader: SqliteReader | undefined;
    try {
      database.run('BEGIN');
      const state = await whenFree(() => readHead(database));
      if (this.latest?.state !== state) {
        const head = parseHead(state);
        const cache = this.latest?.cache.successor(this.latest.head.generation, head.generation);
        this.latest = { state, head, cache: cache ?? new SnapshotCache() };
      }
      const { build, commits } = this.latest.head;
      if (build !== basename(this.file) || commits < leastCommits) throw new Damage('The log is lost or foreign.');
      reader = new SqliteReader(database, this.latest.head, this.latest.cache, this.searchFiles);
      return await work(reader);
    } finally {
      reader?.end();
      database.rollBack();
      if (!this.isClosed && this.idle.length < MOST_IDLE) this.idle.push(database);
      else database.close();
    }
  }

  /** Reads that are under way finish first. */
  close(): void {
    this.isClosed = true;
    for (const database of this.idle.splice(0)) database.close();
  }
}
