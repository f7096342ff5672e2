import { deserialize, serialize } from 'node:v8';
import { createInbox, deferred, nanos, type Msg, type MsgHdrs } from '@nats-io/transport-node';
import { ATTEMPTS, CONSUMER, keyOf, type Streams } from './streams.ts';
import { within } from './waiting.ts';

/** A consumer learns of a job a moment after its stream does, so a pull must wait that long to be sure. */
const PULL_MILLISECONDS = 20;

export interface History {
  /** How many attempts have been started and count. */
  used: number;
  /** Whether the last of them ended without a word. */
  hasDied: boolean;
}

/** A job in the hands of this process. */
export class Delivery {
  readonly id: string;
  readonly headers?: MsgHdrs;
  /** Counts every delivery, also those that used up no attempt. */
  readonly count: number;
  private readonly sequence: number;
  private readonly epoch: number;
  private hasRecord = false;

  /** The client's own pulls wait a second at least, which is too long to look through several queues. */
  static take(streams: Streams, queue: string): Promise<Delivery | undefined> {
    const { connection, limits } = streams.link;
    return streams.use(async () => {
      const arrival = deferred<Msg>();
      const reply = createInbox();
      const inbox = connection.subscribe(reply, {
        callback: (error, message) => (error ? arrival.reject(error) : arrival.resolve(message)),
      });
      const pull = JSON.stringify({ batch: 1, expires: nanos(PULL_MILLISECONDS) });
      connection.publish(`$JS.API.CONSUMER.MSG.NEXT.${streams.nameOf(queue)}.${CONSUMER}`, pull, { reply });
      const message = await within(limits.redelivery, Promise.race([arrival, inbox.closed])).finally(() =>
        inbox.unsubscribe(),
      );
      if (message instanceof Error || !message) throw new Error(`the queue ${queue} does not answer`);
      if (message.reply) return new Delivery(streams, queue, message);
      if (message.headers?.code === 408) return undefined;
      throw new Error(`the queue ${queue} answers with status ${message.headers?.code}`);
    });
  }

  private constructor(
    private readonly streams: Streams,
    readonly queue: string,
    private readonly message: Msg,
  ) {
    this.id = keyOf(message.subject);
    this.headers = message.headers;
    // The reply subject has two layouts. The longer one has a domain and an account before the stream's name.
    const tokens = message.reply!.split('.');
    [this.count, this.sequence] = tokens.slice(tokens.length === 9 ? 4 : 6).map(Number) as [number, number];
    this.epoch = streams.link.epoch;
  }

  get job(): unknown {
    return deserialize(this.message.data);
  }

  heartbeat(): void {
    if (!this.streams.link.isClosed) this.message.respond('+WPI');
  }

  /** The first attempt is not written down, which keeps the usual job cheap. */
  async history(): Promise<History> {
    // Older servers sometimes count a redelivery as the first, so the record is read whatever the count says.
    const record = await this.streams.get(ATTEMPTS, this.id);
    this.hasRecord = record !== null;
    if (record) return deserialize(record.data);
    return this.count === 1 ? { used: 0, hasDied: false } : { used: 1, hasDied: true };
  }

  /** If nothing more is heard of this attempt, its worker has died. */
  async begin(attempt: number): Promise<void> {
    if (attempt > 1 || this.hasRecord) await this.record({ used: attempt, hasDied: true });
  }

  async finish(): Promise<void> {
    await this.acknowledge('+ACK');
    if (this.hasRecord) await this.streams.remove(ATTEMPTS, this.id);
  }

  async handBack(history: History, delayMilliseconds: number): Promise<void> {
    await this.record(history);
    await this.acknowledge(delayMilliseconds ? `-NAK {"delay":${nanos(delayMilliseconds)}}` : '-NAK');
  }

  private async record(history: History): Promise<void> {
    this.hasRecord = true;
    await this.streams.put(ATTEMPTS, this.id, serialize(history));
  }

  private async acknowledge(verdict: string): Promise<void> {
    const { link } = this.streams;
    // On a server that lost its streams, the same sequence number now belongs to another job.
    if (link.epoch !== this.epoch && (await this.streams.get(this.queue, this.id))?.seq !== this.sequence) return;
    // A server that has forgotten the delivery may answer nothing. It then delivers the job again.
    await within(link.limits.redelivery / 6, link.ask(this.message.reply!, verdict));
  }
}
