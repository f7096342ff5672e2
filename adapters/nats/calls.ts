import { randomUUID } from 'node:crypto';
import { deferred, type Msg, type MsgHdrs } from '@nats-io/transport-node';
import type { Subscription } from '../../contracts/bus.ts';
import { Cancellation, Cancelled } from '../../contracts/cancellation.ts';
import { CodeatlasError, messageOf, type ErrorCode } from '../../contracts/errors.ts';
import { rethrowAsGone, type Link } from './link.ts';
import { receiveParcels, sendParcel } from './parcels.ts';
import { within } from './waiting.ts';

export type Outcome<Value> = { value: Value } | { message: string; code?: ErrorCode; isCancelled?: boolean };

/**
 * Calls one process, for as long as that says it is working on the call. NATS itself tells when it has died.
 * Fails with `NobodyListens` only if the message did not arrive. `signal` asks the process to stop, which still answers.
 */
export async function call<Reply>(link: Link, address: string, message: unknown, signal?: AbortSignal): Promise<Reply> {
  const replyTo = newAddress(link);
  const reply = deferred<Outcome<Reply>>();
  const mailbox = receiveParcels<Outcome<Reply>>(link, replyTo, (outcome) => reply.resolve(outcome));
  const ask = (): Promise<Msg> => link.ask(`${address}.running`, replyTo);
  const probe = async (): Promise<undefined> => {
    const { data } = await link.insist(ask(), ask).catch(rethrowAsGone);
    if (!data.length) throw new CodeatlasError('unavailable', 'The answer was lost on its way over NATS.');
  };
  const cancel = (): void => void link.ask(`${address}.cancel`, replyTo).catch(() => {});
  try {
    await sendParcel(link, address, { message, replyTo });
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    for (;;) {
      const outcome = (await within(link.limits.poll, reply)) ?? (await Promise.race([reply, probe()]));
      if (outcome) return valueOf(outcome);
    }
  } finally {
    signal?.removeEventListener('abort', cancel);
    void mailbox.close();
  }
}

/** Takes the calls to an address. Closing waits for those under way. */
export function answer<Message>(
  link: Link,
  address: string,
  handler: (message: Message, headers: MsgHdrs | undefined, signal: AbortSignal) => Promise<unknown>,
): Subscription {
  const running = new Map<string, { run: Promise<void>; cancel(): void }>();
  const probes = link.listen(`${address}.running`, (probe) => probe.respond(running.has(probe.string()) ? 'yes' : ''));
  const cancellations = link.listen(`${address}.cancel`, (wish) => {
    running.get(wish.string())?.cancel();
    wish.respond();
  });
  const mailbox = receiveParcels<{ message: Message; replyTo: string }>(link, address, (parcel, headers) => {
    const { signal, cancel } = new Cancellation();
    const run = outcomeOf(() => handler(parcel.message, headers, signal))
      .then((outcome) => sendParcel(link, parcel.replyTo, outcome))
      // A reply that is not plain data still has to reach the caller as a failure.
      .catch((error) => sendParcel(link, parcel.replyTo, failureOf(error)))
      // The caller is gone, or learns it from its next probe.
      .catch(() => {})
      .finally(() => running.delete(parcel.replyTo));
    running.set(parcel.replyTo, { run, cancel });
  });
  return {
    async close() {
      await mailbox.close();
      await within(link.limits.shutdown, Promise.all(Array.from(running.values(), ({ run }) => run)));
      await Promise.all([probes.close(), cancellations.close()]);
    },
  };
}

export function newAddress(link: Link): string {
  return link.subject('address', randomUUID());
}

export async function outcomeOf<Value>(action: () => Promise<Value>): Promise<Outcome<Value>> {
  try {
    return { value: await action() };
  } catch (error) {
    return failureOf(error);
  }
}

export function valueOf<Value>(outcome: Outcome<Value>): Value {
  if ('value' in outcome) return outcome.value;
  if (outcome.isCancelled) throw new Cancelled();
  throw outcome.code ? new CodeatlasError(outcome.code, outcome.message) : new Error(outcome.message);
}

function failureOf(error: unknown): Outcome<never> {
  if (error instanceof Cancelled) return { message: error.message, isCancelled: true };
  return { message: messageOf(error), code: error instanceof CodeatlasError ? error.code : undefined };
}
