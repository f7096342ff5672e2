import { randomUUID } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import { headers as createHeaders, type Msg, type MsgHdrs } from '@nats-io/transport-node';
import type { Subscription } from '../../contracts/bus.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import { rethrowAsGone, type Link } from './link.ts';
import { traceHeaders } from './telemetry.ts';

const PART_HEADER = 'Codeatlas-Part';
const LARGEST_PART = 512 * 1024;

/** Sends a value of any size to one receiver. Each part is confirmed, so a busy receiver is never flooded. */
export async function sendParcel(link: Link, subject: string, value: unknown): Promise<void> {
  for (const { data, headers } of partsOf(link, value)) {
    const receipt = link.ask(subject, data, headers);
    // An empty message is no part of anything. It only shows whether the receiver is still there.
    const knock = (): Promise<Msg> => link.ask(subject).then(() => receipt, rethrowAsGone);
    const refusal = (await link.insist(receipt, knock)).string();
    if (refusal) throw new CodeatlasError('unavailable', refusal);
  }
}

export function broadcastParcel(link: Link, subject: string, value: unknown): Promise<void> {
  const parts = partsOf(link, value);
  return link.guard(async () => {
    for (const { data, headers } of parts) link.connection.publish(subject, data, { headers });
  });
}

/** The listener gets whole values only. */
export function receiveParcels<Value>(
  link: Link,
  subject: string,
  listener: (value: Value, headers?: MsgHdrs) => void,
): Subscription {
  const unfinished = new Map<string, { parts: Uint8Array[]; expiry: NodeJS.Timeout }>();

  function add(message: Msg): { value: Value } | undefined {
    const [id = '', index, count] = (message.headers?.get(PART_HEADER) ?? '').split(' ');
    const { parts = [], expiry } = unfinished.get(id) ?? {};
    clearTimeout(expiry);
    unfinished.delete(id);
    if (parts.length !== Number(index)) throw new Error('a part is missing');
    if (parts.push(message.data) === Number(count)) return { value: deserialize(Buffer.concat(parts)) };
    unfinished.set(id, { parts, expiry: setTimeout(() => unfinished.delete(id), link.limits.silence).unref() });
    return undefined;
  }

  return link.listen(subject, (message) => {
    let whole;
    try {
      whole = add(message);
    } catch (error) {
      message.respond(`A message over NATS could not be read (${error}).`);
      return;
    }
    message.respond();
    if (whole) listener(whole.value, message.headers);
  });
}

function partsOf(link: Link, value: unknown): { data: Uint8Array; headers: MsgHdrs }[] {
  const bytes = serialize(value);
  // Headers count towards the server's limit too.
  const size = Math.min(LARGEST_PART, Math.floor((link.connection.info?.max_payload ?? Infinity) / 2));
  const length = Math.ceil(bytes.length / size);
  const id = randomUUID();
  return Array.from({ length }, (_, index) => {
    const headers = index === length - 1 ? traceHeaders() : createHeaders();
    headers.set(PART_HEADER, `${id} ${index} ${length}`);
    return { data: bytes.subarray(index * size, (index + 1) * size), headers };
  });
}
