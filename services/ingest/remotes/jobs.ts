import { randomBytes } from 'node:crypto';
import { context, propagation } from '@opentelemetry/api';
import { isRunning, type Job, type Remote } from '../../../contracts/remotes.ts';
import type { Store } from '../../../contracts/store.ts';
import type { Ledger } from './context.ts';

// A remote's record is the truth about its jobs. A message in a queue only tells a worker to look there, so one too
// many costs nothing, and one too few is made up for by `reconcile`.

export type JobRequest = Pick<Job, 'reason' | 'queue' | 'force'>;

/**
 * Records that a remote must be looked at, in its last job. Requests share a job until it starts: after that it may
 * already have fetched, so they get another one.
 */
export function withRequest(remote: Remote, { reason, queue, force }: JobRequest): Remote {
  const now = new Date().toISOString();
  const started = remote.jobs.filter(({ attempts }) => attempts > 0);
  const waiting = remote.jobs[started.length] ?? newJob(remote.repository.name, reason, queue, now);
  const job: Job = {
    ...waiting,
    force: waiting.force || force,
    pushedAt: waiting.pushedAt ?? (reason === 'push' ? now : undefined),
  };
  const jobs = [...started, job].map((each): Job => {
    const isPromoted = queue === 'index.push' && each.queue !== queue;
    // New commits may mend what a job is waiting to try again, so it need not sit out its back-off.
    const isWoken = each.attempts > 0 && each.state === 'queued' && remote.jobs.length === 1;
    return isPromoted || isWoken ? { ...each, queue: isPromoted ? queue : each.queue, isEnqueued: false } : each;
  });
  // A poll under way may have seen an older tip, so it loses its claim. Its time stays, which spaces the polls.
  return { ...remote, jobs, poll: remote.poll && { ...remote.poll, by: job.id } };
}

/** Gives nothing when there is no such remote. */
export function changeRemote(
  store: Store,
  id: string,
  change: (remote: Remote) => Remote,
): Promise<Remote | undefined> {
  return store.records.update('remote', id, (remote) => remote && change(remote));
}

/** Does nothing once the job has ended. */
export function changeJob(store: Store, id: string, jobId: string, change: Partial<Job>): Promise<Remote | undefined> {
  return changeRemote(store, id, (remote) => ({
    ...remote,
    jobs: remote.jobs.map((job) => (job.id === jobId ? { ...job, ...change } : job)),
  }));
}

/**
 * Puts a remote's first job in its queue, unless it is there. While one runs, the next stays out of the queue, where it
 * would only keep a worker waiting for the lease. The record is safe, so a queue that refuses loses nothing.
 */
export async function dispatch({ bus, store, log }: Ledger, remote: Remote | undefined): Promise<void> {
  const job = remote?.jobs[0];
  if (!job || remote.paused || job.isEnqueued || isRunning(job)) return;
  const { id, name } = remote.repository;
  try {
    await inTraceOf(job, () => bus.enqueue(job.queue, { repositoryId: id }));
    await changeRemote(store, id, (current) => ({
      ...current,
      jobs: current.jobs.map((each) =>
        each.id === job.id && each.queue === job.queue ? { ...each, isEnqueued: true } : each,
      ),
    }));
  } catch (error) {
    log?.warn({ repo: name, job: job.id, error }, 'A job is recorded, and will be queued later');
  }
}

/** A job is archived before it leaves its remote, so a reader that looks in that order always finds it. */
export async function archive(store: Store, job: Job, ending: Partial<Job>): Promise<void> {
  const { trace: _trace, progress: _progress, ...kept } = job;
  await store.records.update('job', job.id, () => ({ ...kept, endedAt: new Date().toISOString(), ...ending }));
}

function newJob(repo: string, reason: Job['reason'], queue: Job['queue'], createdAt: string): Job {
  const trace = {};
  propagation.inject(context.active(), trace);
  const id = `${repo}:${randomBytes(5).toString('hex')}`;
  return { id, repo, reason, queue, state: 'queued', attempts: 0, createdAt, trace };
}

/** A job that had to wait is queued by another's hand, but belongs to the trace of its own request. */
function inTraceOf<Result>(job: Job, work: () => Promise<Result>): Promise<Result> {
  return context.with(propagation.extract(context.active(), job.trace ?? {}), work);
}
