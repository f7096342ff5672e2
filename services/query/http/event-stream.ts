import type { RequestHandler } from 'express';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { ALIVE_MILLISECONDS, EVENT_STREAM, type LiveEvent } from '../../../contracts/live-events.ts';
import type { Gate } from '../access/gate.ts';
import type { LiveHub, News } from '../live/hub.ts';

const MOST_STREAMS_OF_A_TOKEN = 32;
/** A reader that lags further is cut off. It reads everything afresh when it connects again. */
const MOST_UNSENT_BYTES = 1024 * 1024;

export interface Live {
  hub: LiveHub;
  identify: Gate['identify'];
}

/** Server-sent events. The token is judged again for each, so a stream never outlasts a right. */
export function eventStream({ hub, identify }: Live): RequestHandler {
  const streams = new Map<string, number>();
  function count(token: string, step: number): void {
    const now = (streams.get(token) ?? 0) + step;
    if (now > 0) streams.set(token, now);
    else streams.delete(token);
  }

  return async (_request, response) => {
    const { token } = response.locals.caller;
    if (response.closed) return;
    if ((streams.get(token) ?? 0) >= MOST_STREAMS_OF_A_TOKEN)
      throw new CodeatlasError('rate_limited', `This token has ${MOST_STREAMS_OF_A_TOKEN} event streams open.`);
    count(token, 1);
    const closed = new Promise((resolve) => response.once('close', resolve)).then(() => count(token, -1));

    const write = (events: LiveEvent[]): void => {
      if (response.writableLength > MOST_UNSENT_BYTES) response.destroy();
      else if (response.headersSent && !response.writableEnded && events.length > 0)
        response.write(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
    };
    let sending: Promise<unknown> = Promise.resolve();
    const send = (news: News): void => {
      sending = sending.then(async () => write(news(await identify(token)))).catch(() => response.end());
    };

    const subscription = await hub.listen(send);
    // The second header keeps nginx from holding events back.
    response.set({ 'Content-Type': EVENT_STREAM, 'X-Accel-Buffering': 'no' }).flushHeaders();
    write([{ type: 'alive' }]);
    const timer = setInterval(send, ALIVE_MILLISECONDS, () => [{ type: 'alive' as const }]);
    await closed;
    clearInterval(timer);
    await subscription.close();
  };
}
