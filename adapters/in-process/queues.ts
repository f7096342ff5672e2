import type { Subscription } from '../../contracts/bus.ts';
import { errorBodyOf } from '../../contracts/error-body.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import {
  QUEUE_NAMES,
  type Attempt,
  type DeadLetter,
  type Jobs,
  type QueueName,
  type Queues,
} from '../../contracts/queues.ts';

/** Runs each job once, and keeps everything in memory. */
export function createInProcessQueues(): Queues & Subscription {
  const entries = new Set<Entry>();
  const workers = new Set<Worker>();
  const failures = new Map<string, { letter: DeadLetter; entry: Entry }>();
  let failureCount = 0;

  function add({ queue, job }: Entry): void {
    entries.add({ queue, job });
    for (const worker of workers) fill(worker);
  }

  function fill(worker: Worker): void {
    for (const queue of worker.queues) {
      for (const entry of entries) {
        if (worker.running.size >= worker.concurrency) return;
        if (entry.queue !== queue || entry.isTaken) continue;
        entry.isTaken = true;
        const run = Promise.resolve()
          .then(() => worker.handler(entry.job as never, { attempt: 1, isLastAttempt: true }))
          .catch((error) => bury(entry, error))
          .finally(() => {
            entries.delete(entry);
            worker.running.delete(run);
            fill(worker);
          });
        worker.running.add(run);
      }
    }
  }

  function bury(entry: Entry, error: unknown): void {
    const letter = {
      id: String(++failureCount),
      queue: entry.queue,
      summary: JSON.stringify(entry.job),
      error: errorBodyOf(error).error.message,
      attempts: 1,
      failedAt: new Date().toISOString(),
    };
    failures.set(letter.id, { letter, entry });
  }

  function takeFailure(id: string): Entry {
    const failure = failures.get(id);
    if (!failure) throw new CodeatlasError('not_found', `No dead letter has the id ${JSON.stringify(id)}.`);
    failures.delete(id);
    return failure.entry;
  }

  async function dismiss(worker: Worker): Promise<void> {
    worker.queues = [];
    await Promise.all(worker.running);
    workers.delete(worker);
  }

  return {
    enqueue: async (queue, job) => add({ queue, job }),
    async work(queues, handler, { concurrency = 1 } = {}) {
      const worker: Worker = { queues, handler, concurrency, running: new Set() };
      workers.add(worker);
      fill(worker);
      return { close: () => dismiss(worker) };
    },
    deadLetters: async () => Array.from(failures.values(), ({ letter }) => letter),
    replay: async (id) => add(takeFailure(id)),
    discard: async (id) => void takeFailure(id),
    async queueDepths() {
      const depths = Object.fromEntries(QUEUE_NAMES.map((queue) => [queue, 0])) as Record<QueueName, number>;
      for (const { queue } of entries) depths[queue]++;
      return depths;
    },
    close: async () => void (await Promise.all(Array.from(workers, dismiss))),
  };
}

interface Entry {
  queue: QueueName;
  job: Jobs[QueueName];
  isTaken?: boolean;
}

interface Worker {
  queues: readonly QueueName[];
  handler: (job: never, attempt: Attempt) => Promise<void>;
  concurrency: number;
  running: Set<Promise<void>>;
}
