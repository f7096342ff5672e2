import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { token } from '../../contracts/search.ts';
import { ifIndexed } from '../../contracts/store.ts';
import { folderWith } from '../../tests/testing/folders.ts';
import { call, file, links, paths, put } from '../testing/sample-graph.ts';
import { openSqliteStore } from './store.ts';

const BLOCK = 4096;
const REPOSITORY = { id: 'repo', name: 'shop', root: '/shop', identity: 'same' };
const PARSED = new Map([['key', { text: 'text', lineCount: 1, symbols: [], search: file('a').content.search }]]);

const DAMAGE = {
  'cut short': (path) => fs.truncateSync(path, fs.statSync(path).size >> 1),
  emptied: (path) => fs.truncateSync(path),
  overwritten: (path) => fs.writeFileSync(path, Buffer.alloc(2 * BLOCK, 7)),
  deleted: (path) => fs.rmSync(path),
  'replaced by a folder': (path) => (fs.rmSync(path), fs.mkdirSync(join(path, 'theirs'), { recursive: true })),
};

const note = (store, id) => store.records.update('annotation', id, () => ({ id }));
const notes = async (store) => (await store.records.list('annotation')).map(({ id }) => id).sort();
const buildIn = (home) => entriesOf(home, 'isFile').find((path) => /^graphs.*\.db$/.test(path));

function entriesOf(home, kind) {
  return fs.readdirSync(home, { recursive: true }).filter((path) => fs.statSync(join(home, path))[kind]());
}

async function using(home, work) {
  const store = await openSqliteStore(home);
  return work(store).finally(() => store.close());
}

async function filledHome(files = [file('old.py')], fileLinks = []) {
  const home = folderWith({}, 'home');
  await using(home, async (store) => {
    await store.saveRepository(REPOSITORY);
    await put(store, 1, files, fileLinks);
    await store.parseCache('same').put(PARSED);
    await store.derived('repo').put('name', 'text');
    await note(store, 'first');
  });
  return home;
}

function copyOf(home) {
  const copy = folderWith({}, 'home');
  fs.cpSync(home, copy, { recursive: true });
  return copy;
}

async function expectToWorkAgain(store, label) {
  expect([undefined, ['old.py']], label).toContainEqual(await ifIndexed(paths(store)));
  await store.saveRepository(REPOSITORY);
  await put(store, 2, [file('new.py')]);
  await store.parseCache('same').put(PARSED);
  await store.derived('repo').put('name', 'again');
  await note(store, 'second');
  expect(await paths(store), label).toContain('new.py');
  expect(await store.parseCache('same').get(['key']), label).toEqual(PARSED);
  expect(await store.derived('repo').get('name'), label).toBe('again');
  expect(await notes(store), label).toEqual(['first', 'second']);
}

test.each(Object.keys(DAMAGE))('any file but the records that is %s mends itself', async (kind) => {
  const home = await filledHome();
  const files = entriesOf(home, 'isFile').filter((path) => path !== 'records.db');
  expect(files.length).toBeGreaterThan(10);
  for (const path of files) {
    const copy = copyOf(home);
    DAMAGE[kind](join(copy, path));
    await using(copy, async (store) => {
      expect(await store.repositories(), path).toEqual([REPOSITORY]);
      await expectToWorkAgain(store, path);
    });
  }
});

test('a file in the place of any folder is set aside', async () => {
  const home = await filledHome();
  for (const path of entriesOf(home, 'isDirectory')) {
    const copy = copyOf(home);
    fs.rmSync(join(copy, path), { recursive: true });
    fs.writeFileSync(join(copy, path), 'theirs');
    await using(copy, (store) => expectToWorkAgain(store, path));
    const aside = entriesOf(copy, 'isFile').find((each) => each.endsWith('.aside'));
    expect(fs.readFileSync(join(copy, aside), 'utf8')).toBe('theirs');
  }
});

test.each(Object.keys(DAMAGE).filter((kind) => kind !== 'deleted'))(
  'records that are %s are named and left alone, and never pass for none',
  async (kind) => {
    const home = await filledHome();
    const path = join(home, 'records.db');
    DAMAGE[kind](path);
    const { ino, size } = fs.statSync(path);
    await using(home, async (store) => {
      await expect(notes(store)).rejects.toThrow(`${path} is damaged. Move it away`);
      await expect(note(store, 'second')).rejects.toThrow(`${path} is damaged`);
      expect(fs.statSync(path)).toMatchObject({ ino, size });
      fs.renameSync(path, `${path}.damaged`);
      await note(store, 'third');
      expect(await notes(store)).toEqual(['third']);
    });
  },
);

test('a graph with any one block lost answers as before, or not at all', async () => {
  const word = (number) => String(number).replace(/\d/g, (digit) => 'abcdefghij'[digit]);
  const names = Array.from({ length: 200 }, (_, index) => `function${word(index)}`);
  const all = names.map((name) => `${name}.py`);
  const home = await filledHome(
    names.map((name, index) => file(all[index], [name], index % 100 ? name : name.repeat(2000))),
    names.map((name, index) => links(all[index], { edges: [call(`${name}.py::${name}`, all[0])] })),
  );
  const everything = (store) =>
    store.read('repo', async (graph) =>
      JSON.stringify([
        await graph.files(),
        [...(await graph.sources(all))],
        await graph.nodesByName(names),
        await graph.edgesTo([all[0]], ['CALLS']),
        await graph.searchPostings(names.map((name) => token('text', name, 1))),
      ]),
    );
  const expected = await using(home, everything);
  const build = join(home, buildIn(home));
  const whole = fs.readFileSync(build);
  let refused = 0;
  for (let start = 0; start < whole.length; start += BLOCK) {
    fs.writeFileSync(build, Buffer.from(whole).fill(0, start, start + BLOCK));
    // That brings back a build that was withdrawn.
    fs.rmSync(join(home, 'catalogue.db'));
    const found = await using(home, (store) => ifIndexed(everything(store)));
    if (found === undefined) refused++;
    else expect(found === expected, `at ${start}`).toBe(true);
  }
  expect(refused).toBeGreaterThan(20);
});

test('an older copy of a graph does not pass for the current one', async () => {
  const home = await filledHome();
  const build = join(home, buildIn(home));
  const older = fs.readFileSync(build);
  await using(home, (store) => put(store, 2, [file('new.py')]));
  fs.writeFileSync(build, older);
  expect(await using(home, (store) => ifIndexed(paths(store)))).toBeUndefined();
});

test('a server whose home is deleted writes where others read', async () => {
  const home = await filledHome();
  const server = await openSqliteStore(home);
  onTestFinished(() => server.close());
  expect(await notes(server)).toEqual(['first']);
  fs.rmSync(home, { recursive: true });
  await note(server, 'second');
  await server.saveRepository(REPOSITORY);
  await put(server, 1, [file('new.py')]);
  expect(await using(home, async (store) => [await notes(store), await paths(store)])).toEqual([
    ['second'],
    ['new.py'],
  ]);
});

test.each([
  ['with records', filledHome],
  ['without records', () => folderWith({}, 'home')],
])('a closed store %s refuses, and opens no file again', async (_, homeOf) => {
  const home = await homeOf();
  const store = await openSqliteStore(home);
  const cache = store.parseCache('same');
  await store.close();
  fs.rmSync(home, { recursive: true });
  for (const use of [
    notes,
    (closed) => note(closed, 'late'),
    (closed) => closed.repositories(),
    () => cache.put(PARSED),
    async (closed) => closed.parseCache('other'),
  ])
    await expect(use(store)).rejects.toThrow('The store is closed.');
  expect(fs.existsSync(home)).toBe(false);
});

test('a server whose graphs are deleted builds them again', async () => {
  const home = await filledHome();
  await using(home, async (server) => {
    expect(await paths(server)).toEqual(['old.py']);
    fs.rmSync(join(home, 'graphs'), { recursive: true });
    await expect(put(server, 2, [file('new.py')])).rejects.toMatchObject({ code: 'not_indexed' });
    await put(server, 1, [file('new.py')]);
    expect(await paths(server)).toEqual(['new.py']);
  });
});

test('a record that is damaged within is refused with the way out', async () => {
  const home = await filledHome();
  const path = join(home, 'records.db');
  const bytes = fs.readFileSync(path);
  const start = bytes.indexOf('{"id":"first"}');
  fs.writeFileSync(path, bytes.fill(7, start, start + 4));
  await expect(using(home, notes)).rejects.toThrow('A stored record is damaged. `codeatlas backup create`');
});
