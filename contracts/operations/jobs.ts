import * as z from 'zod';
import { AUDIT_TASK } from '../dependencies.ts';
import { isHeld, type ModelJob, modelWorkId } from '../model-jobs.ts';
import { defineOperation } from '../operation.ts';
import { isRunning, type Job, JOB_REASONS, JOB_STATES } from '../remotes.ts';
import { answerFields, counted, pageLine, pageSchema, renderLines } from './answer.ts';

export const jobSchema = z.object({
  id: z.string(),
  repo: z.string(),
  reason: z.enum([...JOB_REASONS, 'request', 'indexed']),
  state: z.enum(JOB_STATES),
  attempts: z.number(),
  created_at: z.string(),
  ended_at: z.string().optional(),
  progress: z
    .object({
      phase: z.enum(['fetch', 'scan', 'parse', 'link', 'write', 'model', 'advisories']),
      done: z.number(),
      total: z.number(),
    })
    .optional(),
  revision: z.string().optional().describe('The commit that it indexed.'),
  spent: z
    .object({ calls: z.number(), tokens: z.number(), cost: z.number() })
    .optional()
    .describe('On a model, in US dollars. A request under way counts at the most that it can take.'),
  error: z.string().optional().describe('Why it failed. A job that has not ended will be tried again.'),
});
export type JobView = z.output<typeof jobSchema>;

const getJob = defineOperation({
  name: 'get_job',
  description: 'The state, phase and progress of a job: indexing, work for a model, or a dependency audit.',
  input: z.strictObject({ id: z.string().trim().min(1).max(300).describe('The id of the job.') }),
  output: z.object({ job: jobSchema }),
  scope: 'read',
  toolset: 'admin',
  service: 'query',
  cli: { command: 'job', positionals: ['id'] },
  render: ({ job }) => renderLines([jobLine(job)]),
  missed: ({ job }) => hasFailed(job),
  jobs: ({ job }) => [job.id],
});

export const listJobs = defineOperation({
  name: 'list_jobs',
  description: 'Jobs of indexing, of work for a model and of dependency audits, newest first.',
  input: z.strictObject({
    ...answerFields,
    state: z.enum(JOB_STATES).optional().describe('Only jobs in this state.'),
  }),
  output: z.object({ jobs: z.array(jobSchema), page: pageSchema }),
  scope: 'read',
  toolset: 'admin',
  service: 'query',
  cli: { command: 'jobs', positionals: [] },
  render: ({ jobs, page }) => renderLines([counted(page.total, 'job'), ...jobs.map(jobLine), pageLine(page)]),
});

const letterId = z.strictObject({ id: z.string().trim().min(1).max(300).describe('The id of the dead letter.') });

export const listDeadLetters = defineOperation({
  name: 'list_dead_letters',
  description: 'The queued jobs that used up their attempts, oldest first.',
  input: z.strictObject({ budget: answerFields.budget, offset: answerFields.offset }),
  output: z.object({
    dead_letters: z.array(
      z.object({
        id: z.string(),
        queue: z.string(),
        summary: z.string(),
        error: z.string(),
        attempts: z.number(),
        failed_at: z.string(),
      }),
    ),
    page: pageSchema,
  }),
  scope: 'admin',
  changesNothing: true,
  toolset: 'admin',
  service: 'query',
  cli: { command: 'dead-letters', positionals: [] },
  render: ({ dead_letters, page }) =>
    renderLines([
      counted(page.total, 'dead letter'),
      ...dead_letters.map(
        ({ id, queue, summary, error, attempts, failed_at }) =>
          `${id} ${queue} ${summary}, ${failed_at}, after ${counted(attempts, 'attempt')}: ${error}`,
      ),
      pageLine(page),
    ]),
});

const replayDeadLetter = defineOperation({
  name: 'replay_dead_letter',
  description: 'Puts the job of a dead letter back in its queue.',
  input: letterId,
  output: z.object({ id: z.string() }),
  scope: 'admin',
  toolset: 'admin',
  service: 'query',
  cli: { command: 'replay', positionals: ['id'] },
  render: ({ id }) => `Dead letter ${id} is back in its queue.`,
});

const discardDeadLetter = defineOperation({
  name: 'discard_dead_letter',
  description: 'Deletes a dead letter without running its job.',
  input: letterId,
  output: z.object({ id: z.string() }),
  scope: 'admin',
  toolset: 'admin',
  service: 'query',
  cli: { command: 'discard', positionals: ['id'] },
  render: ({ id }) => `Discarded dead letter ${id}.`,
});

export const JOB_OPERATIONS = [getJob, listJobs, listDeadLetters, replayDeadLetter, discardDeadLetter] as const;

export function viewOfJob(job: Job): JobView {
  const { id, repo, reason, attempts, revision, error } = job;
  // A job whose process died waits for another one.
  const state = job.state === 'running' && !isRunning(job) ? 'queued' : job.state;
  const progress = state === 'running' ? job.progress : undefined;
  return {
    id,
    repo,
    reason,
    state,
    attempts,
    created_at: job.createdAt,
    ended_at: job.endedAt,
    progress,
    revision,
    error,
  };
}

export function viewOfModelJob(job: ModelJob): JobView {
  const { id, repo, reason, attempts, spent, error } = job;
  const state = job.state === 'running' && !isHeld(job) ? 'queued' : job.state;
  const isAudit = id.startsWith(modelWorkId(AUDIT_TASK, ''));
  const progress: JobView['progress'] = job.progress && { phase: isAudit ? 'advisories' : 'model', ...job.progress };
  return {
    id,
    repo,
    reason,
    state,
    attempts,
    created_at: job.createdAt,
    ended_at: job.endedAt,
    progress,
    spent: isAudit ? undefined : spent,
    error,
  };
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;
}

export function hasFailed({ state }: JobView): boolean {
  return state === 'failed' || state === 'cancelled';
}

export function jobLine({ id, repo, reason, state, created_at, progress, revision, spent, error }: JobView): string {
  const details = [
    state,
    progress && progressLabel(progress),
    spent &&
      spent.calls > 0 &&
      `${counted(spent.calls, 'call')}, ${spent.tokens} tokens${spent.cost ? `, ${dollars(spent.cost)}` : ''}`,
    revision && `indexed ${revision.slice(0, 10)}`,
    error && (state === 'queued' || state === 'running' ? `the last attempt failed: ${error}` : error),
  ];
  // An indexing job's id starts with the name of its repository.
  return `Job ${id} (${id.startsWith(`${repo}:`) ? '' : `${repo}, `}${reason}, ${created_at}): ${details.filter(Boolean).join(', ')}`;
}

function progressLabel({ phase, done, total }: NonNullable<JobView['progress']>): string {
  if (phase === 'model') return `${done} of ${total}`;
  if (phase === 'advisories') return `${done} of ${total} advisories`;
  return phase + (total > 1 ? ` ${done} of ${total} files` : '');
}
