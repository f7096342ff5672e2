import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import type { Bus } from '../../contracts/bus.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import { eventually, openBus, sharedServer, startService } from './testing/rig.ts';

const push = (bus: Bus, repositoryId = 'shop') => bus.enqueue('index.push', { repositoryId });
const drained = (bus: Bus) => eventually(async () => expect((await bus.queueDepths())['index.push']).toBe(0));

test('the job of a killed worker goes to another, but not while the first lives', async () => {
  const options = sharedServer();
  const bus = await openBus(options);
  const service = await startService(options, 'hang');
  await push(bus);
  await eventually(() => expect(service.reports).toEqual(['shop 1']));
  const attempts: number[] = [];
  await bus.work(['index.push'], async (_, { attempt }) => void attempts.push(attempt));
  await sleep(options.limits!.redelivery! * 1.5);
  expect(attempts).toEqual([]);
  await service.kill();
  await drained(bus);
  expect(attempts).toEqual([2]);
});

test('a job that keeps killing its worker is a dead letter, and its neighbour is not', async () => {
  const options = sharedServer({ attempts: 2 });
  const bus = await openBus(options);
  await push(bus, 'neighbour');
  await push(bus, 'poison');
  const service = await startService(options, 'restart');
  await drained(bus);
  expect(service.reports.filter((report) => `${report}`.startsWith('poison'))).toEqual(['poison 1', 'poison 2']);
  expect(await bus.deadLetters()).toMatchObject([
    { summary: '{"repositoryId":"poison"}', attempts: 2, error: expect.stringContaining('worker died') },
  ]);
});

test('an outage uses up no attempt, and other failures do', async () => {
  const bus = await openBus(sharedServer());
  const script = ['outage', 'fault', 'outage', 'outage', 'outage', 'fault', 'outage', 'success'];
  const seen: string[] = [];
  await bus.work(['index.push'], async (_, { attempt, isLastAttempt }) => {
    const step = script[seen.push(`${attempt}${isLastAttempt ? ' last' : ''}`) - 1];
    if (step === 'outage') throw new CodeatlasError('unavailable', 'The store is down.');
    if (step === 'fault') throw new Error('A fault.');
  });
  await push(bus);
  await drained(bus);
  expect(seen).toEqual(['1', '1', '2', '2', '2', '2', '3 last', '3 last']);
  expect(await bus.deadLetters()).toEqual([]);
});

test('a job that backs off lets others pass', async () => {
  const bus = await openBus(sharedServer({ backOff: 60_000, longestBackOff: 60_000 }));
  const seen: string[] = [];
  await bus.work(['index.push'], async ({ repositoryId }) => {
    if (seen.push(repositoryId) === 1) throw new Error('A fault.');
  });
  for (const name of ['failing', 'next']) await push(bus, name);
  await eventually(() => expect(seen).toHaveLength(2));
  await sleep(300);
  expect(seen).toEqual(['failing', 'next']);
  expect((await bus.queueDepths())['index.push']).toBe(1);
});

test('a job that blocks the event loop past its redelivery does not run twice in one worker', async () => {
  const bus = await openBus(sharedServer({ redelivery: 300 }));
  let runs = 0;
  const block = async () => {
    runs++;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 700);
    await sleep(300);
  };
  await bus.work(['index.push'], block, { concurrency: 2 });
  await push(bus);
  await drained(bus);
  expect(runs).toBe(1);
});

test('closing hands back a job that takes too long, at no cost of an attempt', async () => {
  const bus = await openBus(sharedServer({ shutdown: 50, redelivery: 60_000 }));
  const attempts: number[] = [];
  const slow = await bus.work(['index.push'], (_, { attempt }) => new Promise(() => attempts.push(attempt)));
  await push(bus);
  await eventually(() => expect(attempts).toEqual([1]));
  await slow.close();
  await bus.work(['index.push'], async (_, { attempt }) => void attempts.push(attempt));
  await drained(bus);
  expect(attempts).toEqual([1, 1]);
});

test('a full queue refuses new jobs and keeps the old', async () => {
  const bus = await openBus(sharedServer({ queueLength: 2 }));
  for (const name of 'ab') await push(bus, name);
  await expect(push(bus, 'c')).rejects.toMatchObject({ code: 'unavailable', message: expect.stringContaining('full') });
  const seen: string[] = [];
  await bus.work(['index.push'], async ({ repositoryId }) => void seen.push(repositoryId));
  await drained(bus);
  await push(bus, 'd');
  await drained(bus);
  expect(seen).toEqual(['a', 'b', 'd']);
});
