import { once } from 'node:events';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { Bus, Events } from '../../contracts/bus.ts';
import { Cancellation, Cancelled } from '../../contracts/cancellation.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import { eventually } from '../../tests/testing/eventually.ts';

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

  test.each(['before', 'during'])(
    'a cancellation %s a request reaches its server, and no other request',
    async (when) => {
      const { signal, cancel } = new Cancellation();
      await bus.serve('sentinel.operation', async ({ name, session }) => {
        if (name === 'other') return cancelled.then(() => session.signal?.aborted ?? false);
        cancel();
        if (!session.signal.aborted) await once(session.signal, 'abort');
        throw session.signal.reason;
      });
      const ask = (name, session) => bus.request('sentinel.operation', { name, input: {}, session });
      if (when === 'before') cancel();
      const cancelled = ask('long', { signal }).catch((reason) => reason);
      expect(await Promise.all([cancelled, ask('other', {})])).toEqual([expect.any(Cancelled), false]);
    },
  );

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
    await eventually(() => expect(early).toEqual([1]));
    await leaving.close();
    await bus.publish('progress', progress(2));
    await eventually(() => expect(late).toEqual([1, 2]));
    expect(early).toEqual([1]);
  });

  const job = (repositoryId: string) => ({ repositoryId });
  const drained = () =>
    eventually(async () => expect(await bus.queueDepths()).toMatchObject({ 'index.push': 0, 'index.backfill': 0 }));

  test('a job waits for a worker, and an earlier queue is always served first', async () => {
    await bus.ping();
    for (const name of ['b1', 'b2']) await bus.enqueue('index.backfill', job(name));
    await bus.enqueue('index.push', job('p1'));
    expect(await bus.queueDepths()).toMatchObject({ 'index.push': 1, 'index.backfill': 2 });
    const order: string[] = [];
    await bus.work(['index.push', 'index.backfill'], async ({ repositoryId }, { attempt }) => {
      order.push(`${repositoryId} ${attempt}`);
      if (repositoryId === 'b1') await bus.enqueue('index.push', job('p2'));
    });
    await drained();
    await bus.enqueue('index.backfill', job('b3'));
    await drained();
    expect(order).toEqual(['p1 1', 'b1 1', 'p2 1', 'b2 1', 'b3 1']);
  });

  test('a worker takes only as many jobs as it may run, and closing waits for those', async () => {
    const started: string[] = [];
    const finished: string[] = [];
    let release!: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    const handler = async ({ repositoryId }: { repositoryId: string }) => {
      started.push(repositoryId);
      await released;
      finished.push(repositoryId);
    };
    const worker = await bus.work(['index.push'], handler, { concurrency: 2 });
    for (const name of 'abc') await bus.enqueue('index.push', job(name));
    await eventually(() => expect(started).toEqual(['a', 'b']));
    expect(await bus.queueDepths()).toMatchObject({ 'index.push': 3 });
    setTimeout(release, 50);
    await worker.close();
    expect(finished).toEqual(['a', 'b']);
    await bus.work(['index.push'], handler);
    await drained();
    expect(started).toEqual(['a', 'b', 'c']);
  });

  test('a job that fails its last attempt is a dead letter, to replay or discard', async () => {
    const lastAttempts = new Map<string, number>();
    const done: string[] = [];
    let isBroken = true;
    await bus.work(['index.push'], async ({ repositoryId }, { attempt, isLastAttempt }) => {
      if (isLastAttempt) lastAttempts.set(repositoryId, attempt);
      if (isBroken) throw new Error(`${repositoryId}\nbroke`);
      done.push(repositoryId);
    });
    for (const name of ['shop', 'blog']) {
      await bus.enqueue('index.push', job(name));
      await drained();
    }
    const letters = await bus.deadLetters();
    expect(letters).toEqual(
      ['shop', 'blog'].map((name) => ({
        id: expect.any(String),
        queue: 'index.push',
        summary: `{"repositoryId":"${name}"}`,
        error: `${name} broke`,
        attempts: lastAttempts.get(name),
        failedAt: expect.stringMatching(/^\d{4}-.*Z$/),
      })),
    );
    isBroken = false;
    await bus.replay(letters[0].id);
    await bus.discard(letters[1].id);
    await drained();
    expect(done).toEqual(['shop']);
    expect(await bus.deadLetters()).toEqual([]);
    for (const id of [letters[0].id, '', '0', '*', 'no such']) {
      await expect(bus.replay(id)).rejects.toMatchObject({ code: 'not_found' });
      await expect(bus.discard(id)).rejects.toMatchObject({ code: 'not_found' });
    }
  });
}
