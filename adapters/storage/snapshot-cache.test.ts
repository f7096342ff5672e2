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

test('a commit keeps the content of unchanged files, but only when it tells what changed since this one', async () => {
  const [content, links] = [{ sizeOf: () => 1, isOfContent: true }, { sizeOf: () => 1 }];
  const read = (cache, value) =>
    Promise.all([
      cache.get(content, 'same.ts', () => value),
      cache.get(content, 'edited.ts', () => value),
      cache.get(links, 'same.ts', () => value),
    ]);
  const cache = new SnapshotCache();
  await read(cache, 'old');
  const after = (changed) => read(cache.successor({ indexedAt: 'noon' }, { changed }), 'new');

  expect(await after({ since: 'noon', paths: ['edited.ts'] })).toEqual(['old', 'new', 'new']);
  expect(await after({ since: 'dusk', paths: ['edited.ts'] })).toEqual(['new', 'new', 'new']);
  expect(await after(undefined)).toEqual(['new', 'new', 'new']);
  expect(await read(cache, 'new')).toEqual(['old', 'old', 'old']);
});

test('what is still loading is not handed on, because its commit may be gone', async () => {
  const content = { sizeOf: () => 1, isOfContent: true };
  const cache = new SnapshotCache();
  const failing = cache.get(content, 'a.ts', () => Promise.reject(new Error('outdated')));
  const next = cache.successor({ indexedAt: 'noon' }, { changed: { since: 'noon', paths: [] } });

  await expect(failing).rejects.toThrow('outdated');
  expect(await next.get(content, 'a.ts', () => 'new')).toBe('new');
});
