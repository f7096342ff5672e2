import { expect, test, vi } from 'vitest';
import { openFeed } from './feed.ts';

const { waits, events } = vi.hoisted(() => ({ waits: [], events: vi.fn() }));
vi.mock('../remote/deployment.ts', () => ({ connectRemoteDeployment: () => ({ events, close() {} }) }));
vi.mock('node:timers/promises', () => ({
  setTimeout: async (wait, _, { signal }) => (signal.throwIfAborted(), waits.push(wait)),
}));

test('through a restart it says why no events come, waits ever longer, and says when they come again', async () => {
  let attempts = 0;
  events.mockImplementation(async function* () {
    if (++attempts > 1 && attempts < 7) throw new Error('refused');
    yield { type: 'alive' };
  });
  const feed = await openFeed({ remote: 'http://127.0.0.1' }, {});
  const told = [];
  await new Promise((done) => {
    const connection = (problem) => told.push(problem ?? 'live') === 9 && done(feed.close());
    void feed.listen({ event() {}, connection });
  });
  const ended = 'The platform ended the connection.';
  expect(told).toEqual(['live', ended, ...Array(5).fill('refused'), 'live', ended]);
  expect(waits).toEqual([1000, 2000, 4000, 8000, 15_000, 15_000]);
});
