import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Access } from '../../../adapters/git/access.ts';
import { Mirror } from '../../../adapters/git/mirror.ts';
import { GitFailure } from '../../../adapters/git/process.ts';
import type { ReadGit } from '../../../adapters/git/run.ts';
import type { Subscription } from '../../../contracts/bus.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Session } from '../../../contracts/operation.ts';
import type { Attempt, Jobs } from '../../../contracts/queues.ts';
import type { Repository } from '../../../contracts/repository.ts';
import { type Ledger, type RemoteContext, remoteCallOf, type RemoteOptions } from './context.ts';
import { runRemoteOperation } from './operations.ts';
import { unregister } from './registration.ts';
import { Runner } from './runner.ts';
import { IndexMetrics } from './telemetry.ts';
import { poll, pruneJobs, pruneMirrors, reconcile } from './upkeep.ts';

const RECONCILE_SECONDS = 5;
const LONGEST_POLL_ROUND_SECONDS = 15;
const PRUNE_SECONDS = 600;

/** All that ingest does for repositories that come from git remotes. */
export class Remotes {
  private readonly stopping = new AbortController();
  private readonly metrics = new IndexMetrics();
  private readonly context: RemoteContext;
  private readonly runner: Runner;
  private readonly loops: Promise<void>[] = [];
  private readonly subscriptions: Subscription[] = [];

  constructor(ledger: Ledger, options: RemoteOptions) {
    const { signal } = this.stopping;
    setMaxListeners(0, signal);
    this.context = { ...ledger, options, signal, access: new Access(options.allowed, options.credentials) };
    this.runner = new Runner(this.context, this.metrics);
  }

  async startWorking(): Promise<void> {
    const { context } = this;
    const { bus, store, options } = context;
    const run = ({ repositoryId }: Jobs['index.push'], { isLastAttempt }: Attempt): Promise<void> =>
      this.runner.runNext(repositoryId, isLastAttempt);
    const stopObserving = this.metrics.observeRepositories(store);
    const reviewer = new (await import('../pulls/reviewer.ts')).Reviewer(context);
    this.subscriptions.push(
      await reviewer.start(),
      // Pushes have places of their own, which no backfill can fill however long it takes.
      await bus.work(['index.push'], run, { concurrency: options.jobs }),
      await bus.work(['index.push', 'index.backfill'], run, { concurrency: options.jobs }),
      { close: async () => stopObserving() },
    );
    this.repeat(RECONCILE_SECONDS, () => this.runner.handBackStranded().then(() => reconcile(context)));
    this.repeat(RECONCILE_SECONDS, () => reviewer.sweep());
    this.repeat(PRUNE_SECONDS, () => pruneJobs(store).then(() => pruneMirrors(context)));
    if (options.pollSeconds)
      this.repeat(Math.min(options.pollSeconds / 2, LONGEST_POLL_ROUND_SECONDS), () => poll(context));
  }

  async operate(name: string, input: unknown, session: Session): Promise<unknown> {
    if (name === 'set_auto_review')
      return (await import('../pulls/set-auto-review.ts')).answerSetAutoReview(this.context, input as never, session);
    return runRemoteOperation(name, input, { ...this.context, runner: this.runner, session });
  }

  remove(repository: Repository): Promise<void> {
    return unregister(this.context, repository);
  }

  /** The diff from `base` to the indexed commit. */
  async diff(repository: Repository, base: string | undefined): Promise<string> {
    if (base === undefined) {
      throw new CodeatlasError(
        'invalid_input',
        `${repository.name} has no working tree: give a target, a diff or a base`,
      );
    }
    return this.inMirror(repository, (mirror, revision) => mirror.diff(revision, base));
  }

  /** Gives `work` the indexed commit. */
  async inMirror<Result>(
    repository: Repository,
    work: (mirror: Mirror, revision: string) => Promise<Result>,
  ): Promise<Result> {
    const { revision } = await this.context.store.read(repository.id, async (graph) => graph.generation);
    if (!revision) throw new CodeatlasError('invalid_input', `${repository.name} has no commit yet`);
    return work(new Mirror(remoteCallOf(this.context, repository)), revision).catch((error: unknown) => {
      throw error instanceof GitFailure ? new CodeatlasError('unavailable', error.message) : error;
    });
  }

  gitOf(repository: Repository, revision: string): Promise<ReadGit> {
    return new Mirror(remoteCallOf(this.context, repository)).readerAt(revision);
  }

  /** Jobs under way are handed back, and the last generation of each graph stays. */
  async close(): Promise<void> {
    const closing = this.subscriptions.map((subscription) => subscription.close());
    this.stopping.abort(new CodeatlasError('unavailable', 'Ingest is stopping'));
    await Promise.all([...closing, ...this.loops, this.runner.idle()]);
  }

  private repeat(seconds: number, work: () => Promise<void>): void {
    const { signal, log } = this.context;
    const loop = async (): Promise<void> => {
      while (!signal.aborted) {
        await work().catch((error: unknown) => log?.warn({ error }, 'Upkeep failed, and will be tried again'));
        // The jitter keeps replicas that started together from acting together.
        await sleep(seconds * (750 + Math.random() * 500), undefined, { signal }).catch(() => {});
      }
    };
    this.loops.push(loop());
  }
}
