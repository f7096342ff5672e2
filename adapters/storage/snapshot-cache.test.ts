import { expect, test } from 'vitest';
import { SnapshotCache } from './snapshot-cache.ts';

test('what is in steady use is loaded once, however much else passes through', async () => {
  const cache = new SnapshotCache(5000);
  const shelf = { sizeOf: () => 900 };
  const loaded = [];
  const get = (key) => cache.get(shelf, key, () => loaded.push(key));
  for (let count = 0; count < 50; count++) await Promise.all([get('steady'), get(`passing ${count}`)]);
  await get('passing 0');

  expect(loaded.filter((key) => key === 'steady' || key === 'passing 0')).toEqual(['steady', 'passing 0', 'passing 0']);
  expect(cache.size).toBeLessThanOrEqual(14_000);
});
