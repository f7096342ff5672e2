import { setTimeout as sleep } from 'node:timers/promises';
import { deferred } from '@nats-io/transport-node';
import type { Subscription } from '../../contracts/bus.ts';
import type { Attempt } from '../../contracts/queues.ts';
import { Delivery, type History } from './delivery.ts';
import type { JobStore } from './jobs.ts';
import { isUnavailable, type Link } from './link.ts';
import { consuming, type JobOutcome } from './telemetry.ts';
import { within } from './waiting.ts';

export interface Work<Job> {
  /** In the order of priority. */
  queues: readonly string[];
  concurrency: number;
  attemptsFor(job: Job): number;
  run(job: Job, attempt: Attempt): Promise<void>;
  /** The job leaves its queue only after this has succeeded. */
  giveUp(job: Job, failure: { id: string; queue: string; attempts: number; error: unknown }): Promise<void>;
}

/** Takes a job only when it has room for it, and sees each one to its end. */
export class Worker<Job> implements Subscription {
  private readonly link: Link;
  private readonly running = new Map<string, Promise<void>>();
  /** Each of these hands a running job back. */
  private readonly recalls = new Set<() => void>();
  private readonly announcements: Subscription[];
  private readonly taking: Promise<void>;
  private wake = deferred<void>();
  private nextRepair = 0;
  private isClosing = false;
  private isPastShutdown = false;

  constructor(
    private readonly store: JobStore,
    private readonly work: Work<Job>,
  ) {
    const link = (this.link = store.streams.link);
    this.announcements = work.queues.map((queue) =>
      link.listen(link.subject('added', queue), () => this.wake.resolve()),
    );
    for (const queue of work.queues) store.metrics.startAtZero(queue);
    this.taking = this.takeJobs();
  }

  async close(): Promise<void> {
    this.isClosing = true;
    this.wake.resolve();
    const finished = this.taking.then(() => Promise.all(this.running.values()));
    await within(this.link.limits.shutdown, finished);
    this.isPastShutdown = true;
    for (const recall of this.recalls) recall();
    await Promise.all([finished, ...this.announcements.map((announcement) => announcement.close())]);
  }

  private async takeJobs(): Promise<void> {
    while (!this.isClosing) {
      this.wake = deferred();
      await this.repairQueues().catch(() => {});
      const hasRoom = this.running.size < this.work.concurrency;
      // After a failure the job, if there was one, is delivered again.
      const hasTaken = hasRoom && (await this.takeJob().catch(() => false));
      if (!hasTaken) await within(this.link.limits.poll, this.wake);
    }
  }

  private async repairQueues(): Promise<void> {
    if (performance.now() < this.nextRepair) return;
    this.nextRepair = performance.now() + this.link.limits.redelivery;
    for (const queue of this.work.queues) await this.store.streams.requeueStranded(queue);
  }

  private async takeJob(): Promise<boolean> {
    for (const queue of this.work.queues) {
      const delivery = await Delivery.take(this.store.streams, queue);
      if (!delivery) continue;
      // A job that blocked the event loop for too long comes back while it still runs.
      if (!this.running.has(delivery.id)) await this.start(delivery);
      return true;
    }
    return false;
  }

  private async start(delivery: Delivery): Promise<void> {
    if (delivery.count > 1) this.store.metrics.retries.add(1, { queue: delivery.queue });
    const job = delivery.job as Job;
    const allowed = this.work.attemptsFor(job);
    const history = await delivery.history();
    // After a death the last attempt runs alone, so that it is clear which job kills its worker.
    const isAlone = history.hasDied && history.used === allowed - 1;
    const heartbeats = setInterval(() => delivery.heartbeat(), this.link.limits.redelivery / 6);
    if (isAlone) await Promise.all(this.running.values());
    const run = this.settle(delivery, job, history, allowed)
      .then((outcome) => this.store.metrics.jobs.add(1, { queue: delivery.queue, outcome }))
      // Without an acknowledgement, the job is delivered again.
      .catch(() => {})
      .finally(() => {
        clearInterval(heartbeats);
        this.running.delete(delivery.id);
        this.wake.resolve();
      });
    this.running.set(delivery.id, run);
    if (isAlone) await run;
  }

  private async settle(delivery: Delivery, job: Job, history: History, allowed: number): Promise<JobOutcome> {
    const { used } = history;
    if (used >= allowed) return this.giveUp(delivery, job, used, 'Its worker died or hung on the last attempt.');
    if (this.isClosing) return this.postpone(delivery, history, 0);
    const attempt = used + 1;
    await delivery.begin(attempt);
    const result = await this.attempt(delivery, job, { attempt, isLastAttempt: attempt === allowed });
    if (result === 'recalled') return this.postpone(delivery, history, 0);
    if (result === 'done') {
      await this.persist(() => delivery.finish());
      return 'done';
    }
    if (isUnavailable(result.error)) return this.postpone(delivery, history, this.backOff(delivery.count));
    if (attempt === allowed) return this.giveUp(delivery, job, attempt, result.error);
    await this.persist(() => delivery.handBack({ used: attempt, hasDied: false }, this.backOff(attempt)));
    return 'failed';
  }

  private attempt(delivery: Delivery, job: Job, attempt: Attempt): Promise<'done' | 'recalled' | { error: unknown }> {
    return new Promise((resolve) => {
      const recall = (): void => resolve('recalled');
      if (this.isPastShutdown) return recall();
      this.recalls.add(recall);
      void consuming(delivery.queue, delivery.headers, () => this.work.run(job, attempt))
        .then(
          () => resolve('done'),
          (error) => resolve({ error }),
        )
        .finally(() => this.recalls.delete(recall));
    });
  }

  private async postpone(delivery: Delivery, history: History, delay: number): Promise<JobOutcome> {
    await this.persist(() => delivery.handBack(history, delay));
    return 'postponed';
  }

  private async giveUp(delivery: Delivery, job: Job, attempts: number, error: unknown): Promise<JobOutcome> {
    await this.persist(() => this.work.giveUp(job, { id: delivery.id, queue: delivery.queue, attempts, error }));
    await this.persist(() => delivery.finish());
    return 'exhausted';
  }

  /** Outlasts an outage of NATS, which would otherwise cost the job an attempt. */
  private async persist(action: () => Promise<void>): Promise<void> {
    for (;;) {
      try {
        return await action();
      } catch (error) {
        if (this.isClosing) throw error;
        await sleep(this.link.limits.poll);
      }
    }
  }

  private backOff(round: number): number {
    return Math.min(this.link.limits.backOff * 2 ** (round - 1), this.link.limits.longestBackOff);
  }
}
