import { RequestError, type Msg, type MsgHdrs, type NatsConnection } from '@nats-io/transport-node';
import type { Subscription } from '../../contracts/bus.ts';
import { CodeatlasError, messageOf } from '../../contracts/errors.ts';
import type { Limits } from './options.ts';
import { within } from './waiting.ts';

const GONE = 'The service went away before it answered.';

/** A connection on which nothing hangs: whatever goes wrong with it ends as `unavailable`. */
export class Link {
  private isUp = true;
  private readonly interruptions = new Set<(error: Error) => void>();
  /** Grows with each lost connection. The server may have forgotten anything from an earlier epoch. */
  epoch = 0;
  onReconnect?: () => void;

  constructor(
    readonly connection: NatsConnection,
    readonly namespace: string,
    readonly limits: Limits,
  ) {
    void this.follow();
  }

  get isClosed(): boolean {
    return this.connection.isClosed();
  }

  subject(...parts: string[]): string {
    return [this.namespace, ...parts].join('.');
  }

  async guard<Result>(action: () => Promise<Result>): Promise<Result> {
    if (!this.isUp) throw linkDown();
    let interrupt!: (error: Error) => void;
    try {
      return await new Promise<Result>((resolve, reject) => {
        this.interruptions.add((interrupt = reject));
        action().then(resolve, reject);
      });
    } catch (error) {
      if (error instanceof CodeatlasError) throw error;
      if (error instanceof RequestError && error.isNoResponders()) throw new NobodyListens();
      throw new CodeatlasError('unavailable', `A request over NATS failed: ${messageOf(error)}`, { cause: error });
    } finally {
      this.interruptions.delete(interrupt);
    }
  }

  ask(subject: string, data?: Uint8Array | string, headers?: MsgHdrs): Promise<Msg> {
    return this.guard(() => this.connection.request(subject, data, { headers, timeout: this.limits.silence }));
  }

  /**
   * Waits for an answer that is due at once. NATS does not tell when a receiver dies with a question in its hands, but
   * it refuses the next one, so `askAgain` runs at intervals and the first to end decides.
   */
  async insist(question: Promise<Msg>, askAgain: () => Promise<Msg>): Promise<Msg> {
    for (const questions = [question]; ; questions.push(askAgain())) {
      const answer = await within(this.limits.poll, Promise.race(questions));
      if (answer) return answer;
    }
  }

  /** Closing first hands over the messages that are already on their way. */
  listen(subject: string, listener: (message: Msg) => void, queue?: string): Subscription {
    if (this.isClosed) throw linkDown();
    const subscription = this.connection.subscribe(subject, {
      queue,
      callback: (error, message) => void (error || listener(message)),
    });
    return {
      close: async () => {
        await this.guard(() => subscription.drain()).catch(() => {});
        subscription.unsubscribe();
      },
    };
  }

  /** Waits until the server has seen everything so far. Without a server, subscriptions follow on reconnecting. */
  async flush(): Promise<void> {
    await this.guard(() => this.connection.flush()).catch(() => {});
  }

  async close(): Promise<void> {
    await within(this.limits.poll, this.flush());
    this.goDown();
    await this.connection.close();
  }

  private async follow(): Promise<void> {
    for await (const { type } of this.connection.status()) {
      if (type === 'disconnect') this.goDown();
      if (type !== 'reconnect') continue;
      this.isUp = true;
      this.onReconnect?.();
    }
  }

  private goDown(): void {
    this.isUp = false;
    this.epoch++;
    for (const interrupt of this.interruptions) interrupt(linkDown());
  }
}

/** The server knows no subscriber of the subject, so the message reached nobody. */
export class NobodyListens extends CodeatlasError {
  constructor(message = GONE) {
    super('unavailable', message);
  }
}

/** For a receiver that vanished after a message may have reached it. */
export function rethrowAsGone(error: unknown): never {
  throw error instanceof NobodyListens ? new CodeatlasError('unavailable', GONE) : error;
}

export function isUnavailable(error: unknown): boolean {
  return error instanceof CodeatlasError && error.code === 'unavailable';
}

function linkDown(): CodeatlasError {
  return new CodeatlasError('unavailable', 'The connection to NATS is down.');
}
