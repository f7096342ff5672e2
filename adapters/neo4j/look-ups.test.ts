import { setImmediate } from 'node:timers/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { LookUps } from './look-ups.ts';

afterEach(() => void vi.useRealTimers());

/** Its queries end when the test says so, and its timers do not run by themselves. */
function lookUpsOnHold() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const queries: { keys: string[]; answer(value: string): void; fail(error: Error): void }[] = [];
  const run = (_cypher: string, { quietAt: keys }: { quietAt: string[] }) =>
    new Promise((resolve, fail) => {
      queries.push({ keys, answer: (value) => resolve(keys.map((key) => [`quietAt${key}`, value + key])), fail });
    });
  const lookUps = new LookUps({ run } as never);
  return {
    find: (key: string) => lookUps.find('quietAt', key),
    async query(index: number) {
      while (queries.length <= index) await setImmediate();
      return queries[index]!;
    },
  };
}

test('those who ask during one query share the next, and none gets what was read before it asked', async () => {
  const { find, query } = lookUpsOnHold();
  const early = find('a');
  const first = await query(0);
  const late = [find('a')];
  await setImmediate();
  await setImmediate();
  late.push(find('b'), find('a'));
  first.answer('old ');
  const second = await query(1);
  second.answer('new ');

  expect(second.keys).toEqual(['a', 'b']);
  expect(await Promise.all([early, ...late])).toEqual(['old a', 'new a', 'new b', 'new a']);
  expect(vi.getTimerCount()).toBe(0);
});

test('a failure does not reach those who wait for the next query', async () => {
  const { find, query } = lookUpsOnHold();
  const early = find('a');
  const first = await query(0);
  const late = find('a');
  first.fail(new Error('The connection was lost.'));
  await expect(early).rejects.toThrow('The connection was lost.');
  (await query(1)).answer('new ');

  expect(await late).toBe('new a');
});

test('a query that hangs holds up the next for a moment only', async () => {
  const { find, query } = lookUpsOnHold();
  void find('a');
  await query(0);
  const late = find('b');
  vi.advanceTimersByTime(250);
  (await query(1)).answer('new ');

  expect(await late).toBe('new b');
});
