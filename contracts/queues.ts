import type { Subscription } from './bus.ts';

export interface Jobs {
  /** Somebody waits for this one: a push, or an operator's command. */
  'index.push': { repositoryId: string };
  'index.backfill': { repositoryId: string };
}

export type QueueName = keyof Jobs;

export const QUEUE_NAMES: readonly QueueName[] = ['index.push', 'index.backfill'];

/** Work that nobody awaits. A job can run more than once, so its handler must be idempotent. */
export interface Queues {
  /** Resolves once the job is safe. Fails with `unavailable` when the queue is full or out of reach. */
  enqueue<Queue extends QueueName>(queue: Queue, job: Jobs[Queue]): Promise<void>;
  /**
   * Takes from a later queue only when the earlier ones are empty. A job whose last attempt fails becomes a dead
   * letter. Where jobs are retried, failing with `unavailable` uses up no attempt. Closing the subscription finishes
   * or hands back the jobs under way.
   */
  work<Queue extends QueueName>(
    queues: readonly Queue[],
    handler: (job: Jobs[Queue], attempt: Attempt) => Promise<void>,
    options?: WorkOptions,
  ): Promise<Subscription>;
  /** Oldest first. */
  deadLetters(): Promise<DeadLetter[]>;
  /** Puts a dead letter's job back in its queue. Fails with `not_found` for an unknown id. */
  replay(id: string): Promise<void>;
  /** Fails with `not_found` for an unknown id. */
  discard(id: string): Promise<void>;
  /** The jobs that wait or run in each queue. A bus that queues requests lists those too, by subject. */
  queueDepths(): Promise<Record<QueueName, number> & Record<string, number>>;
}

export interface WorkOptions {
  /** How many jobs this worker takes at once. One by default. */
  concurrency?: number;
}

export interface Attempt {
  /** Counts from 1. */
  attempt: number;
  isLastAttempt: boolean;
}

export interface DeadLetter {
  id: string;
  /** A queue's name, or the subject of a queued request. */
  queue: string;
  /** One line that tells which job it was. */
  summary: string;
  error: string;
  attempts: number;
  /** An ISO time. */
  failedAt: string;
}
