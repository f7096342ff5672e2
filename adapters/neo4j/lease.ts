import { setTimeout as sleep } from 'node:timers/promises';
import { CodeatlasError } from '../../contracts/errors.ts';
import type { Connection, Run } from './connection.ts';
import { randomId } from './keys.ts';
import { lock } from './schema.ts';

/** By the server's clock. A writer whose event loop is blocked for longer loses its turn only if another one waits. */
const LEASE_MS = 10_000;
const RENEWAL_MS = 1500;
const LONGEST_PAUSE_MS = 250;

const EXTEND = `SET lease.expires = timestamp() + ${LEASE_MS}`;
const HELD = `MATCH (lease:Lease {key: $repo}) ${lock('lease')} WITH lease WHERE lease.holder = $holder`;

/**
 * Between two turns no commit is under way, so the head is marked as quiet, and every build but the published one is
 * left to the sweeper.
 */
const CLEAN_UP = `
  MERGE (head:Head {key: $repo}) ${lock('head')} SET head.quietAt = head.commit
  WITH head
  CALL (head) {
    MATCH (build:Build {repo: $repo}) WHERE build.key <> coalesce(head.build, '') SET build.repo = $abandoned
  }`;

const ACQUIRE = `
  MERGE (lease:Lease {key: $repo}) ${lock('lease')}
  WITH lease WHERE lease.holder IS NULL OR lease.expires < timestamp()
  SET lease.holder = $holder ${EXTEND}
  ${CLEAN_UP}
  RETURN head.state`;

/** The turn to write one repository. */
export class Lease {
  /** Waits for the turn. Builds that it finds unfinished get `abandoned` in place of their repository's key. */
  static async acquire(connection: Connection, repo: string, abandoned: string): Promise<Lease> {
    const parameters = { repo, abandoned, holder: randomId() };
    for (let pause = 5; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
      const [state] = await connection.run<string | null>(ACQUIRE, parameters);
      if (state !== undefined) return new Lease(connection, parameters, state ?? undefined);
      await sleep(pause);
    }
  }

  private readonly renewal: NodeJS.Timeout;
  private isRenewing = false;

  private constructor(
    private readonly connection: Connection,
    private readonly parameters: { repo: string; abandoned: string; holder: string },
    /** The repository's head when the turn began. */
    readonly state: string | undefined,
  ) {
    this.renewal = setInterval(() => void this.renew(), RENEWAL_MS).unref();
  }

  /**
   * Runs `work` in a transaction that commits only while the turn is ours. It holds the lease's lock, so nobody takes
   * over in the middle. Its statements have the repository's key as `$repo`.
   */
  fenced<Result>(work: (run: Run) => Promise<Result>): Promise<Result> {
    return this.connection.transaction(async (runInside) => {
      const run: Run = (cypher, parameters) => runInside(cypher, { ...parameters, ...this.parameters });
      // The fence goes first without being waited for, which saves a turn of a busy event loop.
      const [[isHeld], result] = await Promise.all([run(`${HELD} ${EXTEND} RETURN true`), work(run)]);
      if (!isHeld) throw new CodeatlasError('unavailable', 'Another writer took over this repository.');
      return result;
    });
  }

  /** When the server cannot be reached, the lease runs out by itself. */
  async release(): Promise<void> {
    clearInterval(this.renewal);
    await this.connection.run(`${HELD} REMOVE lease.holder ${CLEAN_UP}`, this.parameters).catch(() => {});
  }

  private async renew(): Promise<void> {
    if (this.isRenewing) return;
    this.isRenewing = true;
    // A lost lease shows at the next fence.
    await this.connection.run(`${HELD} ${EXTEND}`, this.parameters).catch(() => {});
    this.isRenewing = false;
  }
}
