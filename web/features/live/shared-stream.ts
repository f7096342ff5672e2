import { ALIVE_MILLISECONDS, type LiveEvent } from '../../../contracts/live-events.ts';
import { client } from './client.ts';

const NAME = 'codeatlas.events';
const RETRY_MILLISECONDS = [250, 1000, 2000, 5000];
/** A connection that died without a word, as after a sleep, shows only by its silence. */
const SILENCE_MILLISECONDS = 2.5 * ALIVE_MILLISECONDS;

/** Nothing is replayed, so after `connected` whatever is on screen may be old. */
export type Message = LiveEvent | { type: 'connected' } | { type: 'lost' };

/**
 * A browser opens only six connections to a server. So one tab holds the stream and passes its events on, and another
 * takes over when that tab closes.
 */
export function shareStream(take: (message: Message) => void, signal: AbortSignal): void {
  if (!isSecureContext) return whileVisible(take, signal);
  const tabs = new BroadcastChannel(NAME);
  tabs.addEventListener('message', ({ data }) => take(data));
  signal.addEventListener('abort', () => tabs.close());
  const tell = (message: Message): void => {
    // oxlint-disable-next-line unicorn/require-post-message-target-origin
    tabs.postMessage(message);
    take(message);
  };
  navigator.locks.request(NAME, { signal }, () => stayConnected(tell, signal)).catch(() => {});
}

/** Plain HTTP to another machine has no locks, so there each tab that is in view holds a stream. */
function whileVisible(take: (message: Message) => void, signal: AbortSignal): void {
  let shown: AbortController | undefined;
  const adapt = (): void => {
    shown?.abort();
    shown = new AbortController();
    if (!document.hidden) void stayConnected(take, AbortSignal.any([signal, shown.signal]));
  };
  document.addEventListener('visibilitychange', adapt, { signal });
  adapt();
}

async function stayConnected(tell: (message: Message) => void, signal: AbortSignal): Promise<void> {
  for (let failures = 0; !signal.aborted; failures++) {
    const silent = new AbortController();
    let timer = setTimeout(() => silent.abort(), SILENCE_MILLISECONDS);
    try {
      let isFirst = true;
      for await (const event of client.events({ signal: AbortSignal.any([signal, silent.signal]) })) {
        clearTimeout(timer);
        timer = setTimeout(() => silent.abort(), SILENCE_MILLISECONDS);
        tell(isFirst ? { type: 'connected' } : event);
        isFirst = false;
        failures = 0;
      }
    } catch {
      // Whatever the cause, the next try tells whether it lasts.
    }
    clearTimeout(timer);
    // A replica that restarts, or a token that is renewed, is no outage.
    if (failures > 0 && !signal.aborted) tell({ type: 'lost' });
    await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS[failures] ?? RETRY_MILLISECONDS.at(-1)));
  }
}
