import { setTimeout as pause } from 'node:timers/promises';
import { messageOf } from '../../contracts/errors.ts';
import { ALIVE_MILLISECONDS, type LiveEvent } from '../../contracts/live-events.ts';
import type { CallOperation } from '../../contracts/operation.ts';
import type { Flags, Settings } from '../settings.ts';

/** Answers, and word of when to ask again. */
export interface Feed {
  call: CallOperation;
  listen(listener: Listener): Promise<void>;
  close(): Promise<void>;
}

export interface Listener {
  event(event: LiveEvent): void;
  /** With why no events come, or with nothing when they come again. */
  connection(problem: string | undefined): void;
}

const FIRST_RETRY_MILLISECONDS = 1000;
const LONGEST_RETRY_MILLISECONDS = 15_000;
const SILENT_MILLISECONDS = 3 * ALIVE_MILLISECONDS;

export async function openFeed(
  { home, remote, watch }: Settings<'home' | 'remote' | 'watch'>,
  flags: Flags,
): Promise<Feed> {
  if (remote) {
    const { call, close, events } = await (
      await import('../remote/deployment.ts')
    ).connectRemoteDeployment(remote, flags);
    const closing = new AbortController();
    return {
      call,
      // It fails only by being closed.
      listen: async (listener) => void follow(events, listener, closing.signal).catch(() => {}),
      close: () => (closing.abort(), close()),
    };
  }
  const { startLocalDeployment } = await import('../local-deployment.ts');
  const { LiveHub } = await import('../../services/query/live/hub.ts');
  const { call, close, store, bus, channel } = await startLocalDeployment({ home, watch });
  const hub = new LiveHub(store, () => ({ bus, channel }));
  return { call, close, listen: async ({ event }) => void (await hub.listen((news) => news({}).forEach(event))) };
}

/** Connects again whenever the stream ends, fails or falls silent. */
async function follow(
  events: (options: { signal: AbortSignal }) => AsyncIterable<LiveEvent>,
  listener: Listener,
  closed: AbortSignal,
): Promise<never> {
  for (let wait = FIRST_RETRY_MILLISECONDS; ; wait = Math.min(2 * wait, LONGEST_RETRY_MILLISECONDS)) {
    const silence = new AbortController();
    const timer = setTimeout(() => silence.abort(new Error('The platform has fallen silent.')), SILENT_MILLISECONDS);
    let problem = 'The platform ended the connection.';
    try {
      let isFirst = true;
      for await (const event of events({ signal: AbortSignal.any([silence.signal, closed]) })) {
        timer.refresh();
        if (isFirst) listener.connection(undefined);
        [isFirst, wait] = [false, FIRST_RETRY_MILLISECONDS];
        listener.event(event);
      }
    } catch (error) {
      problem = messageOf(error);
    }
    clearTimeout(timer);
    listener.connection(problem);
    await pause(wait, undefined, { signal: closed });
  }
}
