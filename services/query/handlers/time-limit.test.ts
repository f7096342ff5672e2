import { expect, test } from 'vitest';
import { firstTooSlow } from './time-limit.ts';

test('does all work that ends', async () => {
  const done: number[] = [];
  expect(await firstTooSlow([1, 2, 3], 90_000, (item) => done.push(item))).toBeUndefined();
  expect(done).toEqual([1, 2, 3]);
});

test('stops work that never ends, and names its item', async () => {
  const work = (item: string): void => {
    for (;;) if (item !== 'endless') return;
  };
  expect(await firstTooSlow(['endless', 'next'], 10, work)).toBe('endless');
});
