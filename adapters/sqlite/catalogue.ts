import { CodeatlasError } from '../../contracts/errors.ts';
import type { Repository } from '../../contracts/repository.ts';
import { Damage, pack, unpack } from '../storage/packing.ts';
import { type Database, whenFree } from './database.ts';
import { isDamage } from './failures.ts';
import type { GraphFolders } from './graph-folders.ts';
import { SharedFile } from './shared-file.ts';

const FORMAT = 1;
const TABLES = `
  PRAGMA user_version = ${FORMAT};
  CREATE TABLE repositories (id TEXT PRIMARY KEY, name TEXT UNIQUE, repository TEXT) WITHOUT ROWID;
  CREATE TABLE builds (id TEXT PRIMARY KEY, name TEXT, commits INTEGER) WITHOUT ROWID;`;

export interface Build {
  /** Of its file. */
  name: string;
  /** It has at least so many. One with fewer has lost its log, or has got an old one. */
  commits: number;
}

/**
 * Lists the repositories, and names the build that holds each one's graph. A build is hidden until it is named here.
 * When the file is lost or damaged, it is made again from the graphs' folders.
 */
export class Catalogue {
  private readonly file: SharedFile;

  constructor(
    path: string,
    private readonly folders: GraphFolders,
  ) {
    this.file = new SharedFile(path, { fill: (database) => this.fill(database), setUp });
  }

  repositories(): Promise<Repository[]> {
    return this.read((database) =>
      database
        .all<{ repository: string }>('SELECT repository FROM repositories ORDER BY name')
        .map((row) => unpack<Repository>(row.repository)),
    );
  }

  save(repository: Repository): Promise<void> {
    const { id, name } = repository;
    return this.change((database) => {
      if (database.one('SELECT 1 FROM repositories WHERE name = ? AND id <> ?', pack(name), id)) {
        throw new CodeatlasError('invalid_input', `Another repository is already named ${pack(name)}.`);
      }
      insert(database, repository);
      this.folders.label(repository);
    });
  }

  remove(id: string): Promise<void> {
    return this.change((database) => {
      database.run('DELETE FROM repositories WHERE id = ?', id);
      database.run('DELETE FROM builds WHERE id = ?', id);
      this.folders.removeLabel(id);
    });
  }

  build(id: string): Promise<Build | undefined> {
    return this.read((database) => database.one<Build>('SELECT name, commits FROM builds WHERE id = ?', id));
  }

  publish(id: string, { name, commits }: Build): Promise<void> {
    return this.change((database) => database.run('REPLACE INTO builds VALUES (?, ?, ?)', id, name, commits));
  }

  /** Does nothing when the build was withdrawn. */
  advance(id: string, { name, commits }: Build): Promise<void> {
    const sql = 'UPDATE builds SET commits = ? WHERE id = ? AND name = ?';
    return this.change((database) => database.run(sql, commits, id, name));
  }

  /** Does nothing when another build has taken its place. */
  withdraw(id: string, name: string): Promise<void> {
    return this.change((database) => database.run('DELETE FROM builds WHERE id = ? AND name = ?', id, name));
  }

  close(): Promise<void> {
    return this.file.close();
  }

  private read<Result>(work: (database: Database) => Result): Promise<Result> {
    return this.use((database) => whenFree(() => work(database)));
  }

  private async change(work: (database: Database) => unknown): Promise<void> {
    await this.use((database) => database.transaction(() => work(database)));
  }

  private async use<Result>(work: (database: Database) => Promise<Result>): Promise<Result> {
    try {
      return await work(await this.file.connection());
    } catch (error) {
      if (!isDamage(error)) throw error;
      return this.file.mend(work);
    }
  }

  private fill(database: Database): void {
    database.exec(TABLES);
    for (const { repository, build } of this.folders.labelled()) {
      insert(database, repository);
      if (build) database.run('REPLACE INTO builds VALUES (?, ?, 0)', repository.id, build);
    }
  }
}

function setUp(database: Database): void {
  database.sync('NORMAL');
  if (database.userVersion !== FORMAT) throw new Damage('The catalogue has another format.');
}

function insert(database: Database, repository: Repository): void {
  database.run('REPLACE INTO repositories VALUES (?, ?, ?)', repository.id, pack(repository.name), pack(repository));
}
