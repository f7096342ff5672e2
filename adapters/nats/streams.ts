import {
  AckPolicy,
  DiscardPolicy,
  JetStreamApiCodes,
  JetStreamApiError,
  RetentionPolicy,
  type JetStreamManager,
  type MsgRequest,
  type StoredMsg,
  type StreamConfig,
} from '@nats-io/jetstream';
import { nanos, type MsgHdrs } from '@nats-io/transport-node';
import { CodeatlasError } from '../../contracts/errors.ts';
import { QUEUE_NAMES } from '../../contracts/queues.ts';
import type { Link } from './link.ts';

export const PARSE_QUEUE = 'parser.parse';
export const ALL_QUEUES = [...QUEUE_NAMES, PARSE_QUEUE];
export const DEAD_LETTERS = 'dead.letters';
export const ATTEMPTS = 'attempts';
/** Every queue has this one consumer. Autoscalers read the lag of `workers` on `CODEATLAS_PARSER_PARSE`. */
export const CONSUMER = 'workers';

const WEEK = 7 * 24 * 3_600_000;

/** The streams of one namespace. `index.push` is the stream `CODEATLAS_INDEX_PUSH`, and so on. */
export class Streams {
  private creation?: { epoch: number; done: Promise<unknown> };

  constructor(
    readonly link: Link,
    private readonly manager: JetStreamManager,
    private readonly replicas?: number,
  ) {
    // Autoscalers need the consumers even while nobody uses them.
    link.onReconnect = () => void this.use(async () => {}).catch(() => {});
  }

  nameOf(stream: string): string {
    return this.link.subject(stream).replaceAll('.', '_').toUpperCase();
  }

  /** Messages are keyed: each has a subject of its own. */
  subjectOf(stream: string, key: string): string {
    return this.link.subject('stored', stream, key);
  }

  /** After a lost connection or any failure, whatever is missing is created before the action runs. */
  async use<Result>(action: (manager: JetStreamManager) => Promise<Result>): Promise<Result> {
    try {
      return await this.link.guard(async () => {
        const { epoch } = this.link;
        if (this.creation?.epoch !== epoch) this.creation = { epoch, done: this.createMissing() };
        await this.creation.done;
        return action(this.manager);
      });
    } catch (error) {
      this.creation = undefined;
      throw error;
    }
  }

  put(stream: string, key: string, data: Uint8Array, headers?: MsgHdrs): Promise<void> {
    return this.use(async (manager) => {
      try {
        await manager.jetstream().publish(this.subjectOf(stream, key), data, { headers });
      } catch (error) {
        if (!(error instanceof JetStreamApiError && /maximum messages/.test(error.message))) throw error;
        throw new CodeatlasError('unavailable', `The queue ${stream} is full. Try again later.`);
      }
    });
  }

  get(stream: string, key: string): Promise<StoredMsg | null> {
    const query: MsgRequest = { last_by_subj: this.subjectOf(stream, key) };
    return this.use((manager) => manager.streams.getMessage(this.nameOf(stream), query));
  }

  async remove(stream: string, key: string): Promise<void> {
    const message = await this.get(stream, key);
    if (message) await this.use((manager) => manager.streams.deleteMessage(this.nameOf(stream), message.seq, false));
  }

  async keys(stream: string): Promise<string[]> {
    const { state } = await this.use((manager) => manager.streams.info(this.nameOf(stream), { subjects_filter: '>' }));
    return Object.keys(state.subjects ?? {}).map(keyOf);
  }

  async count(stream: string): Promise<number> {
    return (await this.use((manager) => manager.streams.info(this.nameOf(stream)))).state.messages;
  }

  /**
   * A server that crashes can keep jobs in a queue that its consumer has passed and will never deliver. Most were
   * finished, but nothing proves it, so they go to the back of the queue.
   */
  requeueStranded(queue: string): Promise<void> {
    const name = this.nameOf(queue);
    return this.use(async ({ consumers, streams }) => {
      const consumer = await consumers.info(name, CONSUMER);
      const passed = (consumer.num_ack_pending ? consumer.ack_floor : consumer.delivered).stream_seq;
      for (;;) {
        const { messages, first_seq: seq } = (await streams.info(name)).state;
        const stranded = messages > 0 && seq <= passed && (await streams.getMessage(name, { seq }));
        if (!stranded) return;
        await this.put(queue, keyOf(stranded.subject), stranded.data, stranded.header);
        await streams.deleteMessage(name, seq, false);
      }
    });
  }

  private async createMissing(): Promise<void> {
    const { queueLength, redelivery } = this.link.limits;
    const { consumers } = this.manager;
    await this.createStream(DEAD_LETTERS, { max_msgs_per_subject: 1 });
    await this.createStream(ATTEMPTS, { max_msgs_per_subject: 1, max_age: nanos(WEEK) });
    for (const queue of ALL_QUEUES) {
      await this.createStream(queue, {
        retention: RetentionPolicy.Workqueue,
        discard: DiscardPolicy.New,
        max_msgs: queueLength,
      });
      if (await consumers.info(this.nameOf(queue), CONSUMER).catch(unlessMissing)) continue;
      await consumers.add(this.nameOf(queue), {
        durable_name: CONSUMER,
        ack_policy: AckPolicy.Explicit,
        ack_wait: nanos(redelivery),
        // Jobs that wait for a retry count as pending, and must not hold up the others.
        max_ack_pending: -1,
      });
    }
  }

  /** What an operator changed in an existing stream stays. */
  private async createStream(stream: string, config: Partial<StreamConfig>): Promise<void> {
    const { streams } = this.manager;
    const name = this.nameOf(stream);
    const existing = await streams.info(name).catch(unlessMissing);
    if (!existing) {
      await streams.add({ ...config, name, subjects: [this.subjectOf(stream, '*')], num_replicas: this.replicas ?? 1 });
    } else if (this.replicas && this.replicas !== existing.config.num_replicas) {
      await streams.update(name, { num_replicas: this.replicas });
    }
  }
}

export function keyOf(subject: string): string {
  return subject.slice(subject.lastIndexOf('.') + 1);
}

function unlessMissing(error: unknown): undefined {
  const missing: number[] = [JetStreamApiCodes.StreamNotFound, JetStreamApiCodes.ConsumerNotFound];
  if (error instanceof JetStreamApiError && missing.includes(error.code)) return undefined;
  throw error;
}
