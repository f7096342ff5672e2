import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Store } from '../../contracts/store.ts';
import { folderWith } from '../../tests/testing/folders.ts';
import { file } from '../testing/sample-graph.ts';
import { withLockOf } from './lock.ts';
import { freeFromFolders } from './places.ts';
import { openSqliteStore } from './store.ts';

const NOISE = Buffer.alloc(8192, 7);
const NAMES = ['a', 'b', 'c'];

async function storeIn(home: string): Promise<Store> {
  const store = await openSqliteStore(home);
  onTestFinished(() => store.close());
  return store;
}

function spyOnFiles<Name extends 'renameSync' | 'rmSync'>(name: Name) {
  const spy = vi.spyOn(fs, name);
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
  return spy;
}

test('a damaged catalogue is left to the process that is mending it', async () => {
  const [home, other] = [folderWith({}, 'home'), folderWith({}, 'home')];
  const repository = { id: 'repo', name: 'shop', root: '/shop', identity: 'same' };
  const maker = await storeIn(other);
  await maker.saveRepository(repository);
  await maker.close();
  const path = join(home, 'catalogue.db');
  fs.writeFileSync(path, NOISE);
  const { opening } = await withLockOf(path, async () => {
    const waiting = { opening: storeIn(home) };
    await setImmediate();
    expect(fs.readFileSync(path)).toEqual(NOISE);
    fs.renameSync(join(other, 'catalogue.db'), path);
    return waiting;
  });
  expect(await (await opening).repositories()).toEqual([repository]);
});

test.each([
  ['stores', (home: string) => Promise.all(NAMES.map(() => storeIn(home)))],
  ['batches of one store', (home: string) => storeIn(home).then((store) => NAMES.map(() => store))],
])('a damaged parse cache that several %s find is replaced once', async (_, storesIn) => {
  const home = folderWith({}, 'home');
  const parsed = { text: '', lineCount: 1, symbols: [], search: file('a').content.search };
  const first = await storeIn(home);
  await first.parseCache('same').get(['key']);
  await first.close();
  const path = join(home, 'parsed', fs.readdirSync(join(home, 'parsed'))[0]!);
  fs.writeFileSync(path, NOISE);
  const caches = (await storesIn(home)).map((store) => store.parseCache('same'));
  const removing = spyOnFiles('rmSync');
  await Promise.all(caches.map((cache, index) => cache.put(new Map([[NAMES[index]!, parsed]]))));
  expect((await caches[0]!.get(NAMES)).size).toBe(NAMES.length);
  expect(removing.mock.calls.filter(([removed]) => removed === path)).toHaveLength(1);
});

test.skipIf(process.platform === 'win32').each([
  ['has moved it', () => {}, []],
  ['has put its file there', (path: string) => fs.writeFileSync(path, ''), ['place']],
])('a folder that is in the way is done with when another process %s', (_, next, left) => {
  const home = folderWith({ 'place/theirs': '' });
  const path = join(home, 'place');
  const { renameSync } = fs;
  spyOnFiles('renameSync').mockImplementationOnce((from, to) => {
    renameSync(path, `${path}.aside`);
    next(path);
    renameSync(from, to);
  });
  freeFromFolders(path);
  expect(fs.readdirSync(home).sort()).toEqual([...left, 'place.aside']);
});

test('a removal succeeds though a question keeps an analysis at that moment', async () => {
  const store = await storeIn(folderWith({}, 'home'));
  await store.saveRepository({ id: 'repo', name: 'shop', root: '/shop', identity: 'same' });
  await store.derived('repo').put('early', 'text');
  const { rmSync } = fs;
  spyOnFiles('rmSync').mockImplementation((path, options) => {
    if (!String(path).endsWith(join('derived', 'repo'))) return rmSync(path, options);
    for (const name of fs.readdirSync(path)) rmSync(join(String(path), name));
    void store.derived('repo').put('late', 'text');
    fs.rmdirSync(path);
  });
  await store.removeRepository('repo');
  expect([await store.repositories(), await store.derived('repo').get('early')]).toEqual([[], undefined]);
});
