import { randomUUID } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import { errorBodyOf } from '../../contracts/error-body.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import type { DeadLetter } from '../../contracts/queues.ts';
import { ALL_QUEUES, DEAD_LETTERS, type Streams } from './streams.ts';
import { producing, QueueMetrics, traceHeaders } from './telemetry.ts';

type Failure = Pick<DeadLetter, 'id' | 'queue' | 'summary' | 'attempts'> & { error: unknown };

interface StoredLetter {
  letter: DeadLetter;
  /** Absent where there is nothing to run again. */
  job?: unknown;
}

/** Puts jobs into queues, and keeps those that failed for good. */
export class JobStore {
  readonly metrics = new QueueMetrics();

  constructor(readonly streams: Streams) {}

  async add(queue: string, job: unknown, id: string = randomUUID()): Promise<void> {
    const { link } = this.streams;
    await this.streams.put(queue, id, serialize(job), traceHeaders());
    if (!link.isClosed) link.connection.publish(link.subject('added', queue));
  }

  async depths(): Promise<Record<string, number>> {
    return Object.fromEntries(
      await Promise.all(ALL_QUEUES.map(async (queue) => [queue, await this.streams.count(queue)])),
    );
  }

  /** Burying the same job again leaves one letter. */
  async bury({ error, ...failure }: Failure, job?: unknown): Promise<void> {
    // A letter has to fit in one message, whatever the error says.
    const message = errorBodyOf(error).error.message.slice(0, 4000);
    const stored: StoredLetter = { letter: { ...failure, error: message, failedAt: new Date().toISOString() }, job };
    await this.streams.put(DEAD_LETTERS, failure.id, serialize(stored));
    this.metrics.deadLetters.add(1, { queue: failure.queue });
  }

  async deadLetters(): Promise<DeadLetter[]> {
    const ids = await this.streams.keys(DEAD_LETTERS);
    const messages = await Promise.all(ids.map((id) => this.streams.get(DEAD_LETTERS, id)));
    return messages
      .filter((message) => message !== null)
      .sort((first, second) => first.seq - second.seq)
      .map(({ data }) => (deserialize(data) as StoredLetter).letter);
  }

  async replay(id: string): Promise<void> {
    const { letter, job } = await this.find(id);
    if (job === undefined) {
      throw new CodeatlasError(
        'invalid_input',
        `${letter.summary} cannot be parsed apart from its repository. Force a re-index, and discard this dead letter.`,
      );
    }
    await producing(letter.queue, () => this.add(letter.queue, job));
    await this.streams.remove(DEAD_LETTERS, id);
  }

  async discard(id: string): Promise<void> {
    await this.find(id);
    await this.streams.remove(DEAD_LETTERS, id);
  }

  private async find(id: string): Promise<StoredLetter> {
    // The id becomes part of a subject, where a wildcard would match another letter.
    const message = /^[\w-]{1,64}$/.test(id) && (await this.streams.get(DEAD_LETTERS, id));
    if (!message) throw new CodeatlasError('not_found', `No dead letter has the id ${JSON.stringify(id)}.`);
    return deserialize(message.data);
  }
}
