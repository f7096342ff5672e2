import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CodeatlasError } from '../../contracts/errors.ts';
import { type GraphReader, type GraphWriter, ifIndexed } from '../../contracts/store.ts';
import type { Catalogue } from './catalogue.ts';
import { isDamage } from './failures.ts';
import { withLock } from './lock.ts';
import { makeFolder } from './places.ts';
import { ReaderPool } from './reader-pool.ts';

const LOCK_FILE = 'writer.lock';
/** A build, or one of its logs. */
const BUILD_FILE = /\.db(?:-\w+)?$/;

/**
 * The folder of one repository's graph. A build is a database file that updates change in place. Indexing afresh
 * makes a file with a new name, so no reader ever finds another database behind a name that it knows.
 */
export class GraphFiles {
  private pool?: ReaderPool;

  constructor(
    private readonly id: string,
    private readonly folder: string,
    private readonly catalogue: Catalogue,
  ) {}

  async read<Result>(work: (graph: GraphReader) => Promise<Result>): Promise<Result> {
    for (;;) {
      const build = await this.catalogue.build(this.id);
      if (build === undefined) {
        this.close();
        throw new CodeatlasError('not_indexed', 'This repository is not indexed yet. Run `codeatlas index`.');
      }
      const { name, commits } = build;
      const file = join(this.folder, name);
      if (this.pool?.file !== file) {
        this.close();
        this.pool = new ReaderPool(file);
      }
      const isConnecting = !this.pool.hasIdle;
      let hasStarted = false;
      try {
        return await this.pool.read(commits, async (graph) => {
          // A replaced build is deleted file by file, so a new connection may have found only some of them.
          if (isConnecting && !(await this.isCurrent(name))) throw new Error('The build was replaced.');
          hasStarted = true;
          return work(graph);
        });
      } catch (error) {
        if (isDamage(error) || (!hasStarted && !existsSync(file))) await this.catalogue.withdraw(this.id, name);
        else if (hasStarted || (await this.isCurrent(name))) throw error;
      }
    }
  }

  write<Result>(work: (writer: GraphWriter) => Promise<Result>): Promise<Result> {
    return this.exclusively(async () => {
      const { SqliteWriter } = await import('./writer.ts');
      const current = await this.readableBuild();
      const fresh = `${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}.db`;
      const writer = new SqliteWriter({
        current: current && join(this.folder, current),
        fresh: join(this.folder, fresh),
        committed: async (isFresh, commits) => {
          if (isFresh) return this.catalogue.publish(this.id, { name: fresh, commits });
          await this.catalogue.advance(this.id, { name: current!, commits });
          if (!(await this.isCurrent(current!))) throw damaged();
        },
      });
      try {
        return await work(writer);
      } catch (error) {
        if (!isDamage(error)) throw error;
        if (current) await this.catalogue.withdraw(this.id, current);
        throw damaged(error);
      } finally {
        await writer.end();
      }
    });
  }

  async remove(): Promise<void> {
    await this.exclusively(() => this.catalogue.remove(this.id));
  }

  close(): void {
    this.pool?.close();
    this.pool = undefined;
  }

  private async exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    makeFolder(this.folder, 2);
    return withLock(join(this.folder, LOCK_FILE), async () => {
      // What a killed writer left may take the room that this one needs.
      await this.sweep();
      return work().finally(() => this.sweep());
    });
  }

  /** Deletes replaced builds, and those that a dead writer left. The lock covers nothing else in the folder. */
  private async sweep(): Promise<void> {
    const build = await this.buildName();
    if (!build || this.pool?.file !== join(this.folder, build)) this.close();
    for (const name of readdirSync(this.folder)) {
      if (!BUILD_FILE.test(name) || (build && name.startsWith(build))) continue;
      try {
        rmSync(join(this.folder, name));
      } catch {
        // Windows keeps a file that a reader has open. The next writer tries again.
      }
    }
  }

  private async readableBuild(): Promise<string | undefined> {
    return ifIndexed(this.read(() => this.buildName()));
  }

  private async isCurrent(build: string): Promise<boolean> {
    return (await this.buildName()) === build;
  }

  private async buildName(): Promise<string | undefined> {
    return (await this.catalogue.build(this.id))?.name;
  }
}

function damaged(cause?: unknown): CodeatlasError {
  return new CodeatlasError('not_indexed', 'The index was damaged. Run `codeatlas index` to rebuild it.', { cause });
}
