import { randomUUID } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { removeMirror } from '../../../adapters/git/mirror.ts';
import { findTip } from '../../../adapters/git/remote.ts';
import { errorBodyOf } from '../../../contracts/error-body.ts';
import { isRunning, type Remote, remoteIdOf } from '../../../contracts/remotes.ts';
import { generationOf, type Store } from '../../../contracts/store.ts';
import { isCurrent } from '../baseline.ts';
import { checkOf, type RemoteContext, remoteCallOf } from './context.ts';
import { forEachAtOnce } from './concurrency.ts';
import { isIndexed } from './index-remote.ts';
import { changeJob, changeRemote, dispatch, withRequest } from './jobs.ts';
import { KEEPS_CRASHING } from './runner.ts';
import { secondsSince } from './telemetry.ts';

const POLLS_AT_ONCE = 8;
const KEPT_JOBS = 5000;
const KEPT_JOB_SECONDS = 7 * 24 * 3600;

/** Queues the jobs that no queue holds: a process died before it queued them, or the queue lost them. */
export async function reconcile(context: RemoteContext): Promise<void> {
  const { bus, store, signal } = context;
  const remotes = (await store.records.list('remote')).filter(({ paused, jobs }) => !paused && jobs.length);
  if (!remotes.length) return;
  const depths = await bus.queueDepths();
  for (const { repository, jobs } of remotes) {
    const job = jobs[0]!;
    if (signal.aborted || isRunning(job) || (job.isEnqueued && depths[job.queue] > 0)) continue;
    await dispatch(context, await changeJob(store, repository.id, job.id, { isEnqueued: false }));
  }
}

/** Asks the remotes that are due for their tips. Replicas claim each poll, so a remote is asked once in an interval. */
export async function poll(context: RemoteContext): Promise<void> {
  const { store, options, signal } = context;
  const isDue = ({ paused, jobs, failure, poll, checked }: Remote): boolean =>
    !paused &&
    !jobs.length &&
    failure?.cause !== KEEPS_CRASHING &&
    [poll, checked].every((last) => !last || secondsSince(last.at) >= options.pollSeconds);
  await forEachAtOnce((await store.records.list('remote')).filter(isDue), POLLS_AT_ONCE, async ({ repository }) => {
    if (signal.aborted) return;
    const claim = { at: new Date().toISOString(), by: randomUUID() };
    const remote = await changeRemote(store, repository.id, (found) =>
      isDue(found) ? { ...found, poll: claim } : found,
    );
    if (remote?.poll?.by === claim.by) await pollRemote(context, remote);
  });
}

export async function pruneJobs(store: Store): Promise<void> {
  const jobs = (await store.records.list('job')).sort((a, b) => b.endedAt!.localeCompare(a.endedAt!));
  for (const [index, { id, endedAt }] of jobs.entries()) {
    if (index >= KEPT_JOBS || secondsSince(endedAt!) > KEPT_JOB_SECONDS)
      await store.records.update('job', id, () => undefined);
  }
}

/** A repository is removed by one replica, but each may have a mirror of it. */
export async function pruneMirrors({ store, options }: RemoteContext): Promise<void> {
  const names = await readdir(options.mirrors).catch(() => []);
  const known = new Set((await store.records.list('remote')).map(({ repository }) => repository.id));
  for (const name of names) {
    if (name.startsWith(remoteIdOf('')) && !known.has(name)) await removeMirror(join(options.mirrors, name));
  }
}

async function pollRemote(context: RemoteContext, { repository, branch, failure, poll: claim }: Remote): Promise<void> {
  const { store, options, signal, log } = context;
  const at = new Date();
  const generation = await generationOf(store, repository.id);
  // A job that came in between knows better.
  const note = (change: Partial<Remote>): Promise<unknown> =>
    changeRemote(store, repository.id, (remote) => (remote.poll?.by === claim!.by ? { ...remote, ...change } : remote));
  let tip;
  try {
    tip = await findTip(remoteCallOf(context, repository), branch);
  } catch (error) {
    if (signal.aborted) return;
    log?.warn({ repo: repository.name, error }, 'Polling a repository failed');
    return void (await note({ failure: { ...failure, cause: errorBodyOf(error).error.message } }));
  }
  if (isIndexed(generation, tip) && !failure?.force)
    return void (await note({ checked: checkOf(options, at, tip.branch), failure: undefined }));
  // After an upgrade every graph is built anew, which must not hold up pushes.
  const isUpdate = generation && isCurrent(generation);
  const request = { reason: 'poll', queue: isUpdate ? 'index.push' : 'index.backfill' } as const;
  await dispatch(context, await changeRemote(store, repository.id, (remote) => withRequest(remote, request)));
}
