import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Subscription } from '../../contracts/bus.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import {
  isHeld,
  isUnfinished,
  type ModelJob,
  type ModelJobOptions,
  type ModelWork,
  modelWorkId,
} from '../../contracts/model-jobs.ts';
import type { Repository } from '../../contracts/repository.ts';
import { generationOf } from '../../contracts/store.ts';
import { attempt } from './attempt.ts';
import { isExcluded, type JobHost } from './host.ts';

const JOBS_AT_ONCE = 2;
const KEPT_JOBS = 10;
const SWEEP_MILLISECONDS = 5000;
const POLL_MILLISECONDS = 500;
const FIRST_PAUSE_MILLISECONDS = 60_000;
const LONGEST_PAUSE_MILLISECONDS = 6 * 3_600_000;

/**
 * Runs tasks as jobs. What is due follows from the store alone: a generation that no job has covered. An event only
 * makes it sooner, so none can be missed.
 */
export class Jobs {
  private readonly closing = new AbortController();
  private readonly limit = pLimit(JOBS_AT_ONCE);
  /** By the id of their work. */
  private readonly pursuits = new Map<string, Promise<void>>();
  private following?: { subscription: Subscription; sweeping: Promise<void> };

  constructor(private readonly host: JobHost) {
    setMaxListeners(0, this.closing.signal);
  }

  /** Gives the job that is unfinished already, which takes these options, or else a new one. */
  async start(task: string, repository: Repository, options: ModelJobOptions): Promise<ModelJob> {
    const id = modelWorkId(task, repository.id);
    const { jobs } = await this.host.store.records.update('model_work', id, (held) => {
      const work = held ?? { task, repositoryId: repository.id, jobs: [] };
      const [last] = work.jobs;
      if (!isUnfinished(last)) return withNewJob(work, repository, { reason: 'request', options });
      return { ...work, jobs: work.jobs.with(0, { ...last, options }) };
    });
    // A pursuit that is just ending may not have seen this job.
    const pursue = (): void => this.pursue(task, repository);
    if (this.pursuits.has(id)) void this.pursuits.get(id)!.then(pursue);
    else pursue();
    return jobs[0]!;
  }

  async followIndexing(tasks: readonly string[]): Promise<void> {
    if (tasks.length === 0) return;
    // A rate misses the value that a series begins with.
    for (const task of tasks)
      for (const outcome of ['done', 'failed']) this.host.metrics.jobs.add(0, { task, outcome });
    const subscription = await this.host.bus.subscribe('indexed', ({ repository }) => {
      if (!isExcluded(this.host.excluded, repository)) for (const task of tasks) this.pursue(task, repository);
    });
    const sweepUntilClosed = async (): Promise<void> => {
      do await this.sweep(tasks).catch((error: unknown) => this.warn(error));
      while (await this.pause(SWEEP_MILLISECONDS));
    };
    this.following = { subscription, sweeping: sweepUntilClosed() };
  }

  /** Jobs under way are handed back. */
  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all([this.following?.subscription.close(), this.following?.sweeping, ...this.pursuits.values()]);
  }

  private async sweep(tasks: readonly string[]): Promise<void> {
    const { store, excluded } = this.host;
    const [repositories, generations] = await Promise.all([store.repositories(), store.generations()]);
    const indexed = repositories.filter((each) => generations.has(each.id) && !isExcluded(excluded, each));
    for (const task of tasks) {
      const idOf = ({ id }: Repository): string => modelWorkId(task, id);
      const works = await store.records.getMany('model_work', indexed.map(idOf));
      let behind = 0;
      for (const repository of indexed) {
        const [work, { indexedAt }] = [works.get(idOf(repository)), generations.get(repository.id)!];
        if (work?.covered !== indexedAt) behind++;
        const last = work?.jobs[0];
        if (isUnfinished(last) ? !isHeld(last) : isDue(work, indexedAt)) this.pursue(task, repository);
      }
      this.host.metrics.backlog.record(behind, { task });
    }
  }

  private pursue(task: string, repository: Repository): void {
    const id = modelWorkId(task, repository.id);
    if (this.pursuits.has(id) || this.closing.signal.aborted) return;
    const pursuit = this.limit(async () => {
      while (!this.closing.signal.aborted && (await this.advance(task, repository)));
    })
      .catch((error: unknown) => this.warn(error))
      .finally(() => this.pursuits.delete(id));
    this.pursuits.set(id, pursuit);
  }

  /** Takes one step, and tells whether another may be needed. */
  private async advance(task: string, repository: Repository): Promise<boolean> {
    const { host } = this;
    const { records } = host.store;
    const workId = modelWorkId(task, repository.id);
    const generation = (await generationOf(host.store, repository.id))?.indexedAt;
    const refusal = generation && (await host.refusalFor?.(repository));

    let taken: ModelJob | undefined;
    const { jobs } = await records.update('model_work', workId, (held) => {
      taken = undefined;
      let work = held ?? { task, repositoryId: repository.id, jobs: [] };
      if (!isUnfinished(work.jobs[0])) {
        if (!this.following || !generation || !isDue(work, generation)) return work;
        // An import must cost nothing.
        if (refusal || repository.imported) return { ...work, covered: generation };
        work = withNewJob(work, repository, { reason: 'indexed', options: {} });
      }
      const job = work.jobs[0]!;
      if (isHeld(job)) return work;
      const heartbeatAt = new Date().toISOString();
      taken = { ...job, state: 'running', attempts: job.attempts + 1, heartbeatAt, generation };
      return { ...work, jobs: work.jobs.with(0, taken) };
    });
    // Without sweeps, nothing else would notice that the holder has died.
    if (!taken) return !this.following && isUnfinished(jobs[0]) && this.pause(POLL_MILLISECONDS);

    const job: ModelJob = taken;
    await attempt({ records, workId, closing: this.closing.signal }, job, async (signals) => {
      if (refusal) throw new CodeatlasError('invalid_input', refusal);
      await host.run(task, { repository, job, ...signals });
    });
    this.host.metrics.jobs.add(1, { task, outcome: job.state });
    const fields = { job: job.id, state: job.state, ...job.spent, error: job.error };
    host.log?.[job.error ? 'warn' : 'info'](fields, 'An attempt at a job has ended.');
    return true;
  }

  private pause(milliseconds: number): Promise<boolean> {
    return sleep(milliseconds, true, { signal: this.closing.signal }).catch(() => false);
  }

  private warn(error: unknown): void {
    this.host.log?.warn({ error }, 'Jobs cannot be read or recorded.');
  }
}

/** After a failure the same generation waits, longer each time. */
function isDue(work: ModelWork | undefined, generation: string): boolean {
  if (work?.covered === generation) return false;
  const last = work?.jobs[0];
  if (!work?.failures || last?.generation !== generation) return true;
  const pause = Math.min(FIRST_PAUSE_MILLISECONDS * 2 ** (work.failures - 1), LONGEST_PAUSE_MILLISECONDS);
  return Date.now() - Date.parse(last.endedAt!) >= pause;
}

function withNewJob(work: ModelWork, repository: Repository, cause: Pick<ModelJob, 'reason' | 'options'>): ModelWork {
  const job: ModelJob = {
    id: `${modelWorkId(work.task, repository.id)}:${randomUUID().slice(0, 8)}`,
    repo: repository.name,
    ...cause,
    state: 'queued',
    attempts: 0,
    createdAt: new Date().toISOString(),
    spent: { calls: 0, tokens: 0, cost: 0 },
  };
  return { ...work, jobs: [job, ...work.jobs].slice(0, KEPT_JOBS) };
}
