import { setTimeout as sleep } from 'node:timers/promises';
import neo4j, { type Config, type Driver, type QueryResult, type Session } from 'neo4j-driver';
import { CodeatlasError, messageOf } from '../../contracts/errors.ts';

export interface ConnectionOptions {
  /** `bolt://` or `neo4j://`, with `+s` for TLS. */
  url: string;
  user: string;
  password: string;
  database?: string;
  /** Paths of PEM files. They replace the system's certificate authorities. */
  trustedCertificates?: string[];
  /**
   * A job is retried without limit on `unavailable`. With this, work that a running server fails, as for lack of memory
   * or time, is an ordinary error instead.
   */
  runsJobs?: boolean;
}

export type Parameters = Record<string, unknown>;
/** Gives the first column of each row. */
export type Run = <Row>(cypher: string, parameters?: Parameters) => Promise<Row[]>;

const QUERY_TIMEOUT_MS = 15_000;
export const BULK_TIMEOUT_MS = 60_000;
const CONNECT_TIMEOUT_MS = 8000;
const PROBE_TIMEOUT_MS = 5000;
const MOST_ATTEMPTS = 8;
const URL_SHAPE = /^(bolt|neo4j)(\+s|\+ssc)?:\/\/[^\s@/]+\/?$/;

/** These roll a transaction back for certain. After a lost connection it may have committed, so that is not retried. */
const WORTH_RETRYING = /DeadlockDetected|Transaction\.Outdated|NotALeader/;
const OUR_OWN_FAULT = /^Neo\.ClientError\.(Statement|Schema)\./;
/** These are about the state of the server, whatever the work. So is every code of the driver's own. */
const OUTAGE = /^(?!Neo\.)|\.(Security|Cluster)\.|Database(Unavailable|NotFound)|ReadOnly|Transaction\.Terminated/;

/** Runs Cypher within a time limit, and reports a server that cannot answer as `unavailable`. */
export class Connection {
  readonly driver: Driver;
  private prepared?: Promise<void>;
  private isClosed = false;

  /** `prepare` runs before the first query, and again after an outage, because the database may be another by then. */
  constructor(
    private readonly options: ConnectionOptions,
    private readonly prepare: (run: Run) => Promise<void>,
  ) {
    this.driver = createDriver(options);
  }

  /** One statement in a transaction of its own, which takes one round trip. */
  async run<Row>(cypher: string, parameters?: Parameters, timeout = QUERY_TIMEOUT_MS): Promise<Row[]> {
    await this.ready();
    return this.judged(this.runAlone(cypher, parameters, timeout));
  }

  /** `work` may be run again. Statements that it does not wait for are sent at once, and run in order. */
  async transaction<Result>(work: (run: Run) => Promise<Result>): Promise<Result> {
    await this.ready();
    const committing = this.inSession(BULK_TIMEOUT_MS, async (session) => {
      const transaction = await session.beginTransaction({ timeout: BULK_TIMEOUT_MS });
      const result = await work(async (cypher, parameters) => firstColumn(await transaction.run(cypher, parameters)));
      await transaction.commit();
      return result;
    });
    return this.judged(committing);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.driver.close();
  }

  private ready(): Promise<void> {
    return (this.prepared ??= this.prepare((cypher, parameters) =>
      this.runAlone(cypher, parameters, QUERY_TIMEOUT_MS),
    ).catch((error: unknown) => {
      this.prepared = undefined;
      throw error;
    }));
  }

  /** A server that fails some work, and then answers, is not down. */
  private async judged<Result>(work: Promise<Result>): Promise<Result> {
    try {
      return await work;
    } catch (error) {
      if (!(this.options.runsJobs && error instanceof CodeatlasError)) throw error;
      const { cause } = error;
      if (!(cause instanceof TooSlow) && OUTAGE.test(codeOf(cause))) throw error;
      await this.runAlone('RETURN 1', {}, PROBE_TIMEOUT_MS).catch(() => Promise.reject(error));
      throw cause;
    }
  }

  private runAlone<Row>(cypher: string, parameters: Parameters | undefined, timeout: number): Promise<Row[]> {
    return this.inSession(timeout, async (session) => firstColumn(await session.run(cypher, parameters, { timeout })));
  }

  private async inSession<Result>(timeout: number, work: (session: Session) => Promise<Result>): Promise<Result> {
    for (let attempt = 1; ; attempt++) {
      if (this.isClosed) throw new CodeatlasError('unavailable', 'The connection to Neo4j is closed.');
      // Reads go to the leader too: two followers of a cluster may be at different commits.
      const session = this.driver.session({ database: this.options.database, defaultAccessMode: 'WRITE' });
      let timer: NodeJS.Timeout | undefined;
      // The server's own time limit is of no use when it is the server that hangs.
      const late = new Promise<never>((_, reject) => {
        timer = setTimeout(() => {
          const cause = new TooSlow(`Neo4j did not finish a transaction in ${timeout / 1000} s.`);
          reject(this.unavailable(`no answer in ${timeout / 1000} s`, cause));
        }, timeout);
      });
      try {
        return await Promise.race([work(session), late]);
      } catch (error) {
        if (attempt === MOST_ATTEMPTS || !WORTH_RETRYING.test(codeOf(error))) throw this.explained(error);
      } finally {
        clearTimeout(timer);
        // Closing rolls back, which a hanging server would never confirm.
        session.close().catch(() => {});
      }
      await sleep(Math.random() * 10 * 2 ** attempt);
    }
  }

  private explained(error: unknown): unknown {
    const code = codeOf(error);
    if (!code || OUR_OWN_FAULT.test(code)) return error;
    this.prepared = undefined;
    if (code.endsWith('Security.Unauthorized')) return this.unavailable('it refused the user name or password', error);
    return this.unavailable(rootCause(error), error);
  }

  private unavailable(reason: string, cause?: unknown): CodeatlasError {
    return new CodeatlasError('unavailable', `Neo4j at ${this.options.url} is unavailable: ${reason}.`, { cause });
  }
}

class TooSlow extends Error {}

/** The status code of an error from the driver or the server. It is empty for any other. */
export function codeOf(error: unknown): string {
  return error instanceof neo4j.Neo4jError ? error.code : '';
}

/** The driver wraps a cause in errors about routing, and puts general advice before it. */
function rootCause(error: unknown): string {
  if (error instanceof Error && error.cause) return rootCause(error.cause);
  const cause = messageOf(error)
    .split(/Caused by: |Socket responded with: /)
    .at(-1)!;
  return cause.split('\n')[0]!.replace(/\.$/, '');
}

function firstColumn<Row>({ records }: QueryResult): Row[] {
  return records.map((record) => record.get(0) as Row);
}

function createDriver({ url, user, password, trustedCertificates }: ConnectionOptions): Driver {
  const shape = URL_SHAPE.exec(url);
  if (!shape) {
    // It is not quoted, because it may hold a password.
    const example = 'bolt://host:7687 or neo4j+s://host, without a user or password';
    throw new CodeatlasError('invalid_input', `The Neo4j URL must look like ${example}.`);
  }
  const config: Config = {
    disableLosslessIntegers: true,
    disableAutoCommitRetries: true,
    telemetryDisabled: true,
    notificationFilter: { minimumSeverityLevel: 'OFF' },
    fetchSize: -1,
    connectionTimeout: CONNECT_TIMEOUT_MS,
    connectionAcquisitionTimeout: QUERY_TIMEOUT_MS,
    // Load balancers drop idle connections without a word.
    connectionLivenessCheckTimeout: 60_000,
  };
  const credentials = neo4j.auth.basic(user, password);
  if (!trustedCertificates?.length) return neo4j.driver(url, credentials, config);
  // The driver takes its trust from the scheme or from its settings, never from both.
  const trust = { encrypted: true, trust: 'TRUST_CUSTOM_CA_SIGNED_CERTIFICATES', trustedCertificates } as const;
  return neo4j.driver(url.replace(/^[^:]+/, shape[1]!), credentials, { ...config, ...trust });
}
