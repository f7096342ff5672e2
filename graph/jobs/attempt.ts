import { setTimeout as sleep } from 'node:timers/promises';
import { errorBodyOf } from '../../contracts/error-body.ts';
import { LEASE_MILLISECONDS, type ModelJob, type ModelWork } from '../../contracts/model-jobs.ts';
import type { Records } from '../../contracts/records.ts';
import type { Run } from './host.ts';

const HEARTBEAT_MILLISECONDS = 1000;
/** Replies on their way are paid for, so they get time to arrive. Supervisors kill after 30 seconds. */
const GRACE_MILLISECONDS = 15_000;

/** Runs a job that this process has just taken, keeps its lease, and records how it ended. */
export async function attempt(
  { records, workId, closing }: { records: Records; workId: string; closing: AbortSignal },
  job: ModelJob,
  work: (signals: Pick<Run, 'stopping' | 'aborted'>) => Promise<void>,
): Promise<void> {
  const [stopping, aborted, ended] = [new AbortController(), new AbortController(), new AbortController()];
  const stop = (): void => {
    stopping.abort();
    setTimeout(() => aborted.abort(), GRACE_MILLISECONDS).unref();
  };
  if (closing.aborted) stop();
  closing.addEventListener('abort', stop, { signal: ended.signal });

  // Each taking raises `attempts`, so a process that has lost the job cannot write over its successor.
  const isOurs = (held: ModelWork | undefined): held is ModelWork =>
    held?.jobs[0]?.id === job.id && held.jobs[0].attempts === job.attempts;
  const save = async (more?: (held: ModelWork) => Partial<ModelWork>): Promise<boolean> => {
    const saved = await records.update('model_work', workId, (held) => {
      if (!isOurs(held)) return held;
      return { ...held, ...more?.(held), jobs: held.jobs.with(0, { ...job, options: held.jobs[0]!.options }) };
    });
    if (!isOurs(saved)) return false;
    // A later request may have changed the caps.
    job.options = saved.jobs[0]!.options;
    return true;
  };

  // It also fires while a heartbeat hangs, and before anybody else may take the job.
  const lease = setTimeout(stop, LEASE_MILLISECONDS - HEARTBEAT_MILLISECONDS);
  const beating = (async () => {
    while (await sleep(HEARTBEAT_MILLISECONDS, true, { signal: ended.signal }).catch(() => false)) {
      job.heartbeatAt = new Date().toISOString();
      const isHeld = await save().catch(() => undefined);
      if (isHeld) lease.refresh();
      if (isHeld === false) stop();
    }
  })();

  const error = await work({ stopping: stopping.signal, aborted: aborted.signal }).then(
    () => undefined,
    (cause: unknown) => errorBodyOf(cause).error.message,
  );
  ended.abort();
  await beating;
  clearTimeout(lease);

  if (error !== undefined && stopping.signal.aborted) {
    job.state = 'queued';
    await save();
    return;
  }
  Object.assign(job, { state: error === undefined ? 'done' : 'failed', error, endedAt: new Date().toISOString() });
  await save(({ failures = 0 }) =>
    error === undefined ? { covered: job.generation, failures: undefined } : { failures: failures + 1 },
  );
}
