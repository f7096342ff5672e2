import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import type { Bus } from '../../contracts/bus.ts';
import { eventually, openBus, sharedServer, startService } from './testing/rig.ts';

const repository = { id: 'repo', name: 'shop', root: '/shop', identity: 'same' };
const parse = (bus: Bus, ...paths: string[]) =>
  bus.request(
    'parser.parse',
    paths.map((path) => ({ path, bytes: new Uint8Array() })),
  );
const parsed = (...paths: string[]) => paths.map((path) => ({ skipped: `parsed ${path}` }));
const parser = async (jobs: { path: string }[]) => parsed(...jobs.map(({ path }) => path));
const drained = (bus: Bus) => eventually(async () => expect((await bus.queueDepths())['parser.parse']).toBe(0));

test('large messages arrive whole, with their types', async () => {
  const options = sharedServer();
  const [client, server] = [await openBus(options), await openBus(options)];
  const bytes = new Uint8Array(randomBytes(20_000_001));
  const input = { bytes, entries: Uint32Array.of(1, 2 ** 32 - 1), map: new Map([['a', undefined]]), text: 'é\ud800' };
  await server.serve('ingest.operation', async (message) => message.input);
  await server.serve('parser.parse', async (jobs) => jobs as never);
  const events: unknown[] = [];
  await server.subscribe('stale', (event) => events.push(event));
  const event = { repository, reason: 'long '.repeat(1_000_000) };
  const jobs = [{ path: 'large', bytes }];
  const replies = await Promise.all([
    client.request('ingest.operation', { name: 'echo', input, session: {} }),
    client.request('parser.parse', jobs),
    client.publish('stale', event),
  ]);
  await eventually(() => expect(events).toHaveLength(1));
  expect(isDeepStrictEqual([replies[0], replies[1], events[0]], [input, jobs, event])).toBe(true);
  await drained(client);
});

test('a reply that is not plain data fails the request', async () => {
  const bus = await openBus(sharedServer());
  await bus.serve('ingest.operation', async () => () => {});
  await expect(bus.request('ingest.operation', { name: '', input: 0, session: {} })).rejects.toThrow('be cloned');
});

test('a request outlasts every time limit while its server lives, and fails when that dies', async () => {
  const options = sharedServer({ silence: 1_500 });
  const [bus, service] = await Promise.all([openBus(options), startService(options, 'hang')]);
  const outcome = bus.request('ingest.diff', { repository, base: 'main' }).catch((error) => error);
  expect(await Promise.race([outcome, sleep(2_000, 'running')])).toBe('running');
  await service.kill();
  expect(await outcome).toMatchObject({ code: 'unavailable', message: 'The service went away before it answered.' });
});

test('a server that closes finishes its requests first', async () => {
  const options = sharedServer();
  const [client, server] = [await openBus(options), await openBus(options)];
  await server.serve('ingest.diff', () => (void server.close(), sleep(200, 'finished')));
  expect(await client.request('ingest.diff', { repository })).toBe('finished');
});

test('parsers share the queue, and each takes only what it can work on', async () => {
  const options = sharedServer();
  const bus = await openBus(options);
  const results = Promise.all([...'abcdef'].map((path) => parse(bus, path)));
  const taken = [0, 0];
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  for (const index of [0, 1]) {
    const hold = async (jobs: { path: string }[]) => (taken[index]++, await released, parser(jobs));
    await (await openBus(options)).serve('parser.parse', hold, { concurrency: index + 1 });
  }
  await eventually(() => expect(taken).toEqual([1, 2]));
  expect((await bus.queueDepths())['parser.parse']).toBe(6);
  release();
  expect(await results).toEqual([...'abcdef'].map((path) => parsed(path)));
});

test('a parser killed in mid-job costs only a redelivery', async () => {
  const options = sharedServer();
  const [bus, service] = await Promise.all([openBus(options), startService(options, 'hang')]);
  const result = parse(bus, 'a', 'b');
  await eventually(() => expect(service.reports).toEqual(['a,b']));
  await service.kill();
  await bus.serve('parser.parse', parser);
  expect(await result).toEqual(parsed('a', 'b'));
  expect(await bus.deadLetters()).toEqual([]);
});

test('a poison file costs that file alone', async () => {
  const options = sharedServer({ redelivery: 600 });
  const [bus] = await Promise.all([openBus(options), startService(options, 'restart')]);
  expect(await Promise.all([parse(bus, 'a', 'poison.py', 'b'), parse(bus, 'c')])).toEqual([
    [...parsed('a'), { skipped: 'it ended 3 parser processes' }, ...parsed('b')],
    parsed('c'),
  ]);
  const letters = await bus.deadLetters();
  expect(letters).toMatchObject([{ queue: 'parser.parse', summary: 'poison.py', attempts: 3 }]);
  await expect(bus.replay(letters[0].id)).rejects.toThrow('Force a re-index');
  await drained(bus);
});

test('nothing is parsed or kept for a requester that has left', async () => {
  const options = sharedServer();
  const [leaving, bus] = [await openBus(options), await openBus(options)];
  const outcome = parse(leaving, 'a').catch((error) => error);
  await eventually(async () => expect((await bus.queueDepths())['parser.parse']).toBe(1));
  await leaving.close();
  expect(await outcome).toMatchObject({ code: 'unavailable' });
  let runs = 0;
  await bus.serve('parser.parse', async () => (runs++, []));
  await drained(bus);
  expect(runs).toBe(0);
});
