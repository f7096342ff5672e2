import type { Bus, Events, Requests, Subscription } from '../../contracts/bus.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import { createInProcessQueues } from './queues.ts';

/** Handlers are called directly, and messages are passed as they are. */
export function createInProcessBus(): Bus {
  const servers = new Map<keyof Requests, Member[]>();
  const listeners = new Map<keyof Events, Member[]>();
  const queues = createInProcessQueues();
  return {
    ...queues,
    async request(subject, message) {
      const server = servers.get(subject)?.[0];
      if (!server) throw new CodeatlasError('unavailable', `No service answers ${subject}.`);
      return server.handle(message as never) as Promise<never>;
    },
    serve: async (subject, handle) => join(servers, subject, { handle }),
    async publish(subject, event) {
      // Listeners start at once, but the publisher neither waits for them nor shares their failures.
      for (const { handle } of listeners.get(subject) ?? []) (async () => handle(event as never))().catch(() => {});
    },
    subscribe: async (subject, handle) => join(listeners, subject, { handle }),
    async ping() {},
    async close() {
      // Jobs under way may still send requests.
      await queues.close();
      servers.clear();
      listeners.clear();
    },
  };
}

interface Member {
  handle: (message: never) => unknown;
}

function join<Subject>(members: Map<Subject, Member[]>, subject: Subject, member: Member): Subscription {
  const current = (): Member[] => members.get(subject) ?? [];
  members.set(subject, [...current(), member]);
  return {
    async close() {
      const others = current().filter((other) => other !== member);
      members.set(subject, others);
    },
  };
}
