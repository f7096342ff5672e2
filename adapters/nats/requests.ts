import type { Msg } from '@nats-io/transport-node';
import type { Subscription } from '../../contracts/bus.ts';
import type { Session } from '../../contracts/operation.ts';
import { answer, call, newAddress } from './calls.ts';
import { NobodyListens, type Link } from './link.ts';
import { consuming } from './telemetry.ts';

/** Picks a server first and then calls it, so that all parts of a message reach the same one. */
export async function request<Reply>(link: Link, subject: string, message: unknown): Promise<Reply> {
  const signal = sessionOf(message)?.signal;
  const plain = withSignal(message, undefined);
  const attempt = async (): Promise<Reply> => call(link, await findServer(link, subject), plain, signal);
  return attempt().catch((error) => {
    // The chosen server may have been closing.
    if (error instanceof NobodyListens) return attempt();
    throw error;
  });
}

export function serve(link: Link, subject: string, handler: (message: never) => Promise<unknown>): Subscription {
  const address = newAddress(link);
  const calls = answer<never>(link, address, (message, headers, signal) =>
    consuming(subject, headers, () => handler(withSignal(message, signal))),
  );
  const offer = offerService(link, subject, address);
  return {
    async close() {
      await offer.close();
      await calls.close();
    },
  };
}

function sessionOf(message: unknown): Session | undefined {
  return (message as { session?: Session } | undefined)?.session;
}

/** A signal is no plain data, so each side has its own. */
function withSignal<Message>(message: Message, signal: AbortSignal | undefined): Message {
  const session = sessionOf(message);
  return session ? { ...message, session: { ...session, signal } } : message;
}

export function offerService(link: Link, subject: string, address?: string): Subscription {
  return link.listen(link.subject('servers', subject), (question) => question.respond(address), 'servers');
}

/** Asks again while nobody answers, so that a server with a blocked event loop is passed over. */
export async function findServer(link: Link, subject: string): Promise<string> {
  const ask = (): Promise<Msg> => link.ask(link.subject('servers', subject));
  try {
    return (await link.insist(ask(), ask)).string();
  } catch (error) {
    throw error instanceof NobodyListens ? new NobodyListens(`No service answers ${subject}.`) : error;
  }
}
