import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { Bus, Events } from '../../contracts/bus.ts';
import { CodeatlasError } from '../../contracts/errors.ts';

/** What every `Bus` must do. `open` gives a bus with no servers and no subscribers. */
export function busContract(open: () => Promise<Bus>) {
  let bus: Bus;
  beforeEach(async () => void (bus = await open()));
  afterEach(() => bus.close());

  const parse = (path: string) => bus.request('parser.parse', [{ path, bytes: Uint8Array.of(0, 255) }]);
  const repository = { id: 'repo', name: 'shop', root: '/shop', identity: 'same' };
  const progress = (done: number): Events['progress'] => ({ repository, phase: 'scan', done, total: 9 });

  test('concurrent requests each get their own reply', async () => {
    await bus.serve('parser.parse', async (jobs) => jobs.map((job) => ({ skipped: `${job.path} ${[...job.bytes]}` })));
    expect(await Promise.all([parse('a'), parse('b')])).toEqual([[{ skipped: 'a 0,255' }], [{ skipped: 'b 0,255' }]]);
  });

  test('a request goes to one server, and is unavailable without any', async () => {
    await expect(parse('a')).rejects.toMatchObject({ code: 'unavailable' });
    const handler = vi.fn(async () => []);
    const servers = [await bus.serve('parser.parse', handler), await bus.serve('parser.parse', handler)];
    for (const server of servers) {
      await parse('a');
      await server.close();
    }
    expect(handler).toHaveBeenCalledTimes(2);
    await expect(parse('a')).rejects.toMatchObject({ code: 'unavailable' });
  });

  test('an error keeps its class, code and message', async () => {
    await bus.serve('parser.parse', () => {
      throw new CodeatlasError('limit_exceeded', 'Too large.');
    });
    const error = await parse('a').catch((reason) => reason);
    expect(error).toBeInstanceOf(CodeatlasError);
    expect(error).toMatchObject({ code: 'limit_exceeded', message: 'Too large.' });
  });

  test('events reach every current subscriber in order, though others fail', async () => {
    const early: number[] = [];
    const late: number[] = [];
    await bus.publish('progress', progress(0));
    await bus.subscribe('progress', () => {
      throw new Error('at once');
    });
    await bus.subscribe('progress', () => Promise.reject(new Error('later')));
    await bus.subscribe('indexed', () => late.push(-1));
    const leaving = await bus.subscribe('progress', ({ done }) => early.push(done));
    await bus.subscribe('progress', ({ done }) => late.push(done));
    await bus.publish('progress', progress(1));
    await vi.waitFor(() => expect(early).toEqual([1]));
    await leaving.close();
    await bus.publish('progress', progress(2));
    await vi.waitFor(() => expect(late).toEqual([1, 2]));
    expect(early).toEqual([1]);
  });
}
