import { CodeatlasError } from '../../contracts/errors.ts';
import type { SearchFile } from '../../contracts/search.ts';
import type { GraphReader } from '../../contracts/store.ts';
import type { Change } from '../storage/change.ts';
import type { Head } from '../storage/head.ts';
import { unpack } from '../storage/packing.ts';
import { SnapshotCache } from '../storage/snapshot-cache.ts';
import { codeOf, type Connection, type Parameters } from './connection.ts';
import type { LookUps } from './look-ups.ts';
import { Neo4jReader } from './reader.ts';
import { lock } from './schema.ts';
import { type Trail, writtenSince } from './trail.ts';

export interface Neo4jHead extends Head {
  build: string;
  /** New with every commit. */
  commit: string;
}

interface SettledHead extends Neo4jHead {
  trail: Trail;
}

/** The sum of the sizes of all repositories' caches. One that is busy may take it all. */
const BUDGET = 64 << 20;
const MOST_ATTEMPTS = 10;
/** How many versions of files that are gone a snapshot's `searchFiles` may hold beyond one for each file. */
const SPARE_SEARCH_FILES = 1000;

const SETTLED_STATE = `MATCH (head:Head {key: $repo}) ${lock('head')} RETURN [head.state, head.trail]`;

/**
 * Gives each read one commit, although Neo4j reads are only read-committed, and a commit shows bit by bit while it is
 * applied to the store and then to each index.
 *
 * - A head is only ever learned under its lock, which a commit holds until all of it shows.
 * - A writer clears `quietAt` in a transaction before its commit. So if `quietAt` still names our commit after a query,
 *   nothing of a later one can have shown. Otherwise the head is read under its lock, which tells for certain.
 */
export class Snapshots {
  /** The least recently read comes first. */
  private readonly known = new Map<string, Snapshot>();

  constructor(
    private readonly connection: Connection,
    private readonly lookUps: LookUps,
  ) {}

  async read<Result>(repo: string, work: (graph: GraphReader) => Promise<Result>): Promise<Result> {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const snapshot = await this.current(repo);
      try {
        await snapshot.takeOver();
        const result = await work(new Neo4jReader(snapshot));
        // `work` may have caught the failure of a query.
        if (!snapshot.isOutdated) return result;
      } catch (error) {
        // Callers share work, which may have run on another snapshot of the same generation.
        if (!snapshot.isOutdated && !(error instanceof Outdated && error.repo === repo)) throw error;
      } finally {
        this.trim();
      }
    }
    throw new CodeatlasError('unavailable', 'The graph kept changing during the read. Try again.');
  }

  private async current(repo: string): Promise<Snapshot> {
    let snapshot = this.known.get(repo);
    if (!snapshot || snapshot.isOutdated || (await this.lookUps.find('quietAt', repo)) !== snapshot.head.commit) {
      const head = await settledHead(this.connection, repo);
      snapshot = this.known.get(repo);
      if (!head) {
        this.known.delete(repo);
        throw new CodeatlasError('not_indexed', 'This repository is not indexed yet.');
      }
      if (snapshot?.head.commit !== head.commit || snapshot.isOutdated) {
        snapshot = new Snapshot(this.connection, repo, head, snapshot);
      }
    } else if (this.known.get(repo) !== snapshot) {
      // A later one has taken its place meanwhile, and keeps it.
      return snapshot;
    }
    this.known.delete(repo);
    this.known.set(repo, snapshot);
    return snapshot;
  }

  private trim(): void {
    let size = 0;
    for (const snapshot of this.known.values()) size += snapshot.size;
    // Otherwise one read of a small repository could cost a busy one its whole cache.
    for (const snapshot of this.known.values()) {
      if (size <= BUDGET || this.known.size === 1) return;
      size -= snapshot.size;
      snapshot.cache.shrink();
      size += snapshot.size;
    }
    for (const [repo, snapshot] of this.known) {
      if (size <= BUDGET || this.known.size === 1) return;
      size -= snapshot.size;
      this.known.delete(repo);
    }
  }
}

/** One commit of one repository, with what has been read from it. */
export class Snapshot {
  /** By their packed form. They outlive the cache's entries, because a search tells files apart by identity. */
  searchFiles = new Map<string, SearchFile>();
  cache = new SnapshotCache(BUDGET / 2);
  isOutdated = false;
  /** How often the server was asked for some postings, counting earlier commits too. */
  postingQueries: number;
  /** The snapshot whose cache this one has yet to take over. */
  private earlier?: Snapshot;
  private takingOver?: Promise<void>;

  constructor(
    private readonly connection: Connection,
    private readonly repo: string,
    readonly head: SettledHead,
    previous?: Snapshot,
  ) {
    this.earlier = previous?.earlier ?? previous;
    this.postingQueries = previous?.postingQueries ?? 0;
  }

  get size(): number {
    return this.earlier?.size ?? this.cache.size + this.searchFiles.size * 200;
  }

  /** Fills the cache with what still holds of the earlier snapshot's. No reader may be made before it is done. */
  takeOver(): Promise<void> {
    return (this.takingOver ??= this.inherit());
  }

  private async inherit(): Promise<void> {
    const { earlier, head } = this;
    if (!earlier) return;
    const written = writtenSince(head.trail, earlier.head.commit);
    const isLean = earlier.searchFiles.size <= (head.totals.searchFiles ?? 0) + SPARE_SEARCH_FILES;
    let change: Change | undefined;
    if (written && isLean && earlier.cache.size > 0) {
      this.searchFiles = earlier.searchFiles;
      change = await new Neo4jReader(this).changeIn(written).catch((error: unknown) => {
        // Then the next snapshot takes over instead. After any other failure, reads do without the patch.
        if (this.isOutdated) throw error;
        return undefined;
      });
    }
    this.cache = change
      ? earlier.cache.patched(change)
      : earlier.cache.successor(earlier.head.generation, head.generation);
    this.earlier = undefined;
  }

  /** `cypher` has the build's id as `$build`, and ends by returning `row`. Fails once a later commit may show. */
  async rows<Row>(cypher: string, parameters?: Parameters): Promise<Row[]> {
    const { repo, head } = this;
    // The head's key is made to depend on the rows, so that no plan can read it before them.
    const checked = `
      CALL () { ${cypher} } WITH collect(row) AS rows
      OPTIONAL MATCH (head:Head {key: CASE WHEN size(rows) >= 0 THEN $repo END})
      UNWIND [head.quietAt] + rows AS row RETURN row`;
    const rows = await this.connection
      .run<Row>(checked, { ...parameters, repo, build: head.build })
      .catch(async (error: unknown) => {
        // A query can trip over a node that a commit is deleting.
        if (codeOf(error instanceof CodeatlasError ? error.cause : error).startsWith('Neo.')) await this.confirm();
        throw error;
      });
    if (rows.shift() !== head.commit) await this.confirm();
    return rows;
  }

  private async confirm(): Promise<void> {
    if ((await settledHead(this.connection, this.repo))?.commit === this.head.commit) return;
    this.isOutdated = true;
    throw new Outdated(this.repo);
  }
}

class Outdated extends CodeatlasError {
  constructor(readonly repo: string) {
    super('unavailable', 'The graph changed during the read.');
  }
}

async function settledHead(connection: Connection, repo: string): Promise<SettledHead | undefined> {
  const [[state, trail] = []] = await connection.run<(string | null)[]>(SETTLED_STATE, { repo });
  return state ? { ...unpack<Neo4jHead>(state), trail: unpack<Trail>(trail ?? '[]') } : undefined;
}
