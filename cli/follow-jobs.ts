import { setTimeout as sleep } from 'node:timers/promises';
import { CodeatlasError } from '../contracts/errors.ts';
import type { CallOperation } from '../contracts/operation.ts';
import { jobLine, type JobView } from '../contracts/operations/jobs.ts';
import { showStatus } from './output.ts';

const LONGEST_PAUSE_MILLISECONDS = 500;
/** A job outlives a restart of any part of the platform, so following it does too. */
const LONGEST_OUTAGE_MILLISECONDS = 300_000;

/** Gives the answer again, with each of these jobs as it is once its state is not among `awaited`. */
export async function followJobs(
  call: CallOperation,
  output: unknown,
  ids: string[],
  awaited: JobView['state'][],
): Promise<unknown> {
  const ended = new Map<unknown, JobView>();
  for (const id of ids) {
    for (let pause = 50; !ended.has(id); pause = Math.min(pause * 1.5, LONGEST_PAUSE_MILLISECONDS)) {
      const job = await jobOf(call, id);
      if (!awaited.includes(job.state)) ended.set(id, job);
      else {
        if (process.stderr.isTTY) showStatus((ids.length > 1 ? `${ended.size}/${ids.length} ` : '') + jobLine(job));
        await sleep(pause);
      }
    }
  }
  return JSON.parse(JSON.stringify(output), (_key, value) => ended.get(value?.id) ?? value);
}

async function jobOf(call: CallOperation, id: string): Promise<JobView> {
  for (const deadline = Date.now() + LONGEST_OUTAGE_MILLISECONDS; ; await sleep(LONGEST_PAUSE_MILLISECONDS)) {
    try {
      return ((await call('get_job', { id }, {})) as { job: JobView }).job;
    } catch (error) {
      if (!(error instanceof CodeatlasError && error.code === 'unavailable')) throw error;
      if (Date.now() > deadline) throw new CodeatlasError('unavailable', `Lost sight of job ${id}: ${error.message}`);
    }
  }
}
