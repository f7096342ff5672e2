import { expect, onTestFinished, vi } from 'vitest';

/** Collects a client's event stream, once it is open. `ended` tells when the server has closed it. */
export async function watchEvents(client) {
  const stop = new AbortController();
  const events = [];
  const stream = client.events({ signal: stop.signal });
  expect((await stream.next()).value).toEqual({ type: 'alive' });
  const ended = (async () => {
    for await (const event of stream) events.push(event);
  })().catch(() => {});
  onTestFinished(() => stop.abort());
  const hears = (event) => vi.waitFor(() => expect(events).toContainEqual(event), { timeout: 30_000, interval: 10 });
  return { events, hears, ended };
}

export const toolCall = (call) => ({ type: 'tool_call', call: expect.objectContaining(call) });
