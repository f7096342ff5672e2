import { CodeatlasError } from '../../contracts/errors.ts';
import type { Repository } from '../../contracts/repository.ts';
import { type Database, openDatabase, whenFree } from './database.ts';
import { isDamage } from './failures.ts';
import { pack, unpack } from '../storage/packing.ts';

const SCHEMA = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  CREATE TABLE IF NOT EXISTS repositories (id TEXT PRIMARY KEY, name TEXT UNIQUE, repository TEXT) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS builds (id TEXT PRIMARY KEY, build TEXT) WITHOUT ROWID;`;

/** Lists the repositories, and names the build that holds each one's graph. A build is hidden until it is named here. */
export class Catalogue {
  static async open(file: string): Promise<Catalogue> {
    return new Catalogue(file, await reportingDamage(file, () => openDatabase(file, (opened) => opened.exec(SCHEMA))));
  }

  private constructor(
    private readonly file: string,
    private readonly database: Database,
  ) {}

  async repositories(): Promise<Repository[]> {
    return this.attempt(() =>
      this.database
        .all<{ repository: string }>('SELECT repository FROM repositories ORDER BY name')
        .map((row) => unpack<Repository>(row.repository)),
    );
  }

  async save(repository: Repository): Promise<void> {
    const { id, name } = repository;
    await this.change(() => {
      if (this.database.one('SELECT 1 FROM repositories WHERE name = ? AND id <> ?', pack(name), id)) {
        throw new CodeatlasError('invalid_input', `Another repository is already named ${pack(name)}.`);
      }
      this.database.run('REPLACE INTO repositories VALUES (?, ?, ?)', id, pack(name), pack(repository));
    });
  }

  async remove(id: string): Promise<void> {
    await this.change(() => {
      this.database.run('DELETE FROM repositories WHERE id = ?', id);
      this.database.run('DELETE FROM builds WHERE id = ?', id);
    });
  }

  build(id: string): Promise<string | undefined> {
    return this.attempt(() => this.database.one<{ build: string }>('SELECT build FROM builds WHERE id = ?', id)?.build);
  }

  async publish(id: string, build: string): Promise<void> {
    await this.change(() => this.database.run('REPLACE INTO builds VALUES (?, ?)', id, build));
  }

  /** Does nothing when another build has taken its place. */
  async withdraw(id: string, build: string): Promise<void> {
    await this.change(() => this.database.run('DELETE FROM builds WHERE id = ? AND build = ?', id, build));
  }

  close(): void {
    this.database.close();
  }

  private attempt<Result>(work: () => Result): Promise<Result> {
    return reportingDamage(this.file, () => whenFree(work));
  }

  private change(work: () => unknown): Promise<unknown> {
    return reportingDamage(this.file, () => this.database.transaction(work));
  }
}

function reportingDamage<Result>(file: string, work: () => Promise<Result>): Promise<Result> {
  return work().catch((error: unknown) => {
    if (!isDamage(error)) throw error;
    throw new CodeatlasError('unavailable', `${file} is damaged. Delete it, and index again.`, { cause: error });
  });
}
