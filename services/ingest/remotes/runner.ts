import { Mirror } from '../../../adapters/git/mirror.ts';
import { errorBodyOf } from '../../../contracts/error-body.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Job, Remote } from '../../../contracts/remotes.ts';
import type { GraphWriter } from '../../../contracts/store.ts';
import { checkOf, type RemoteContext, remoteCallOf } from './context.ts';
import { indexRemote, MirrorLost } from './index-remote.ts';
import { archive, changeJob, changeRemote, dispatch, withRequest } from './jobs.ts';
import { type IndexMetrics, secondsSince } from './telemetry.ts';

const REPORT_MILLISECONDS = 500;
const HEARTBEAT_MILLISECONDS = 3000;
const MOST_INTERRUPTIONS = 5;

export const KEEPS_CRASHING = `Ingest died ${MOST_INTERRUPTIONS} times while indexing it. It may need more memory`;

/** Runs the jobs that the records of remotes hold. */
export class Runner {
  private readonly running = new Set<Promise<unknown>>();
  /** Attempts whose end the store could not record, with the ids of their remotes. */
  private readonly stranded = new Map<Job, string>();

  constructor(
    private readonly context: RemoteContext,
    private readonly metrics: IndexMetrics,
  ) {}

  /** Runs a remote's first job, if it has one. Fails when the queue should try again or keep a dead letter. */
  runNext(id: string, isLastAttempt: boolean): Promise<void> {
    const run = this.run(id, isLastAttempt).finally(() => this.running.delete(run));
    this.running.add(run);
    return run;
  }

  async idle(): Promise<void> {
    await Promise.allSettled(this.running);
  }

  /** A job that an outage left as running looks like a crash. Only this process knows better, so it tells the store. */
  async handBackStranded(): Promise<void> {
    for (const [attempt, id] of this.stranded) {
      this.stranded.delete(attempt);
      await changeRemote(this.context.store, id, (remote) => ({
        ...remote,
        jobs: remote.jobs.map((job) => (job.id === attempt.id ? handedBack(job, attempt) : job)),
      })).catch(this.strand(id, attempt));
    }
  }

  private strand(id: string, attempt: Job): (error: unknown) => never {
    return (error) => {
      this.stranded.set(attempt, id);
      throw error;
    };
  }

  private async run(id: string, isLastAttempt: boolean): Promise<void> {
    const { store, options, signal } = this.context;
    signal.throwIfAborted();
    await this.handBackStranded();
    const remote = await store.records.get('remote', id);
    if (!remote || remote.paused || !(remote.jobs.length || remote.failure)) return;
    const turn = (mayLoseMirror: boolean): Promise<void> =>
      store.write(id, (writer) => this.takeTurn(id, writer, isLastAttempt, mayLoseMirror));
    try {
      await turn(true).catch((error: unknown) => (error instanceof MirrorLost ? turn(false) : Promise.reject(error)));
    } finally {
      if (options.works && !signal.aborted) await dispatch(this.context, await store.records.get('remote', id));
    }
    // Packing only saves space, and a mirror that it fails on is replaced when it is next used.
    await (async () => new Mirror(remoteCallOf(this.context, remote.repository)).tidy())().catch(() => {});
  }

  private async takeTurn(
    id: string,
    writer: GraphWriter,
    isLastAttempt: boolean,
    mayLoseMirror: boolean,
  ): Promise<void> {
    const { store, options, log } = this.context;
    this.context.signal.throwIfAborted();
    const remote = await changeRemote(store, id, withFirstJobStarted);
    const job = remote?.jobs[0];
    if (!job || remote.paused) return;
    const fields = { repo: job.repo, job: job.id, reason: job.reason, attempt: job.attempts };
    const reporter = this.startReporting(id, job);
    try {
      if (job.interruptions === MOST_INTERRUPTIONS) throw new CodeatlasError('limit_exceeded', KEEPS_CRASHING);
      const context = { ...this.context, signal: reporter.signal };
      const { tip, changedFiles } = await indexRemote(context, writer, remote, job, reporter.report).finally(
        reporter.stop,
      );
      const checked = checkOf(options, new Date(job.startedAt!), tip.branch);
      await this.end(
        id,
        job,
        { state: 'done', revision: tip.revision, error: undefined },
        { checked, failure: undefined },
      );
      this.metrics.succeeded(job, changedFiles);
      log?.info({ ...fields, ...tip, changedFiles, seconds: secondsSince(job.startedAt!) }, 'Indexed a repository');
    } catch (error) {
      reporter.stop();
      if (reporter.wasRemoved()) return;
      if (this.context.signal.aborted || (mayLoseMirror && error instanceof MirrorLost)) {
        await changeJob(store, id, job.id, { state: 'queued' }).catch(this.strand(id, job));
        throw error;
      }
      this.metrics.failed(job);
      log?.warn({ ...fields, error }, 'Indexing a repository failed');
      const { code, message } = errorBodyOf(error).error;
      const isOutage = code === 'unavailable' && options.works;
      // Another attempt cannot mend the repository's own fault, and each poll of a failing one is itself a retry.
      const isHopeless = (code !== 'internal' && code !== 'unavailable') || (job.reason === 'poll' && remote.failure);
      const recording =
        isOutage || !(isHopeless || isLastAttempt)
          ? changeJob(store, id, job.id, { state: 'queued', error: message })
          : this.end(id, job, { state: 'failed', error: message }, { failure: { cause: message, force: job.force } });
      await recording.catch(this.strand(id, job));
      if (options.works && (isOutage || !isHopeless)) throw error;
    }
  }

  private async end(id: string, job: Job, ending: Partial<Job>, change: Partial<Remote>): Promise<void> {
    const { store } = this.context;
    await archive(store, job, ending);
    await changeRemote(store, id, (remote) =>
      remote.jobs[0]?.id === job.id ? { ...remote, ...change, jobs: remote.jobs.slice(1) } : remote,
    );
  }

  /** Writes progress down now and then, which also shows that the job lives, and whether it is still wanted. */
  private startReporting(id: string, job: Job): Reporter {
    const removal = new AbortController();
    let { progress } = job;
    let written = { progress, at: Date.now() };
    let isWriting = false;
    const timer = setInterval(async () => {
      if (isWriting || (progress === written.progress && Date.now() - written.at < HEARTBEAT_MILLISECONDS)) return;
      isWriting = true;
      written = { progress, at: Date.now() };
      try {
        const remote = await changeJob(this.context.store, id, job.id, {
          progress,
          heartbeatAt: new Date().toISOString(),
        });
        if (remote?.jobs[0]?.id !== job.id) removal.abort(new CodeatlasError('not_found', `${job.repo} was removed`));
      } catch {
        // The job meets a store that is down by itself.
      }
      isWriting = false;
    }, REPORT_MILLISECONDS);
    return {
      signal: AbortSignal.any([this.context.signal, removal.signal]),
      report: (latest) => (progress = latest),
      wasRemoved: () => removal.signal.aborted,
      stop: () => clearInterval(timer),
    };
  }
}

interface Reporter {
  signal: AbortSignal;
  report(progress: Job['progress']): void;
  wasRemoved(): boolean;
  stop(): void;
}

/** Another replica may have started the job again first, and counted an interruption. */
function handedBack(job: Job, attempt: Job): Job {
  if (job.attempts === attempt.attempts) return { ...job, state: 'queued' };
  return { ...job, interruptions: Math.max(job.interruptions! - 1, 0) };
}

/** The caller holds the lease, so a job that is found running has lost its process, or was stranded. */
function withFirstJobStarted(remote: Remote): Remote {
  if (remote.paused) return remote;
  const { failure } = remote;
  // A message for a failing remote without a job is a dead letter that was replayed.
  const isReplay = failure && !remote.jobs.length;
  const { jobs } = isReplay ? withRequest(remote, { reason: 'replay', queue: 'index.push' }) : remote;
  const [job, ...rest] = jobs;
  if (!job) return remote;
  const now = new Date().toISOString();
  const started: Job = {
    ...job,
    // A rebuild that failed is still owed, until an operator says otherwise.
    force: job.force || (job.reason !== 'reindex' && failure?.force),
    state: 'running',
    isEnqueued: true,
    attempts: job.attempts + 1,
    interruptions: (job.interruptions ?? 0) + (job.state === 'running' ? 1 : 0),
    startedAt: now,
    heartbeatAt: now,
    progress: { phase: 'fetch', done: 0, total: 0 },
  };
  return { ...remote, jobs: [started, ...rest] };
}
