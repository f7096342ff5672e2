import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { afterAll, afterEach, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { replaceFileFrom } from '../files/replace.ts';
import { file, generation, paths, put } from '../testing/sample-graph.ts';
import { openSqliteStore } from './store.ts';

const scratch = mkdtempSync(join(tmpdir(), 'codeatlas-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const program = join(scratch, 'writer.mjs');
buildSync({
  entryPoints: [fileURLToPath(new URL('testing/writer-process.ts', import.meta.url))],
  outfile: program,
  bundle: true,
  platform: 'node',
  format: 'esm',
  // The driver is looked up from the project, not from the scratch folder.
  define: { 'import.meta.url': JSON.stringify(import.meta.url) },
});

let home;
let store;
beforeEach(async () => {
  home = join(mkdtempSync(join(scratch, 'case-')), 'home');
  store = await openSqliteStore(home);
});
afterEach(() => store.close());

const isWindows = process.platform === 'win32';
const graphFolder = () => join(home, 'graphs', 'repo');
const builds = () => readdirSync(graphFolder()).filter((name) => name.endsWith('.db'));

function startWriter(count, mode = '') {
  const child = spawn(process.execPath, [program, home, String(count), mode], { stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  const kill = async () => void (child.kill('SIGKILL'), await exited);
  onTestFinished(kill);
  return { writing: once(child.stdout, 'data'), exited, kill };
}

/** The generation's number, after checking that all of the graph belongs to it. */
function wholeGeneration() {
  const reading = store.read('repo', async (graph) => {
    const { number } = graph.generation;
    const named = await graph.nodesByName([`v${number}`]);
    await sleep(1);
    expect(named).toHaveLength(20);
    expect(await graph.filesContaining(` ${number} `, { ignoreCase: false })).toHaveLength(20);
    return number;
  });
  return reading.catch((error) => (error.code === 'not_indexed' ? 0 : Promise.reject(error)));
}

describe('several processes', () => {
  test('write in turn, while a long-lived reader sees only whole generations', async () => {
    let exits;
    void Promise.all([1, 2, 3].map(() => startWriter(10).exited)).then((codes) => (exits = codes));
    for (let last = 0; !exits; await sleep(1)) {
      const number = await wholeGeneration();
      expect(number).toBeGreaterThanOrEqual(last);
      last = number;
    }
    expect(exits.map(([code]) => code)).toEqual([0, 0, 0]);
    expect(await wholeGeneration()).toBe(30);
  });

  test.each([0, 1, 2])('a writer killed after generation %i leaves that one, and frees the turn', async (last) => {
    await startWriter(last).exited;
    const hanging = startWriter(1, 'hang');
    await hanging.writing;
    let hadTurn = false;
    const waiting = store.write('repo', async () => void (hadTurn = true));
    await sleep(100);
    expect(hadTurn).toBe(false);
    expect(await wholeGeneration()).toBe(last);
    await hanging.kill();
    await waiting;
    expect(await wholeGeneration()).toBe(last);
    expect(builds()).toHaveLength(Math.min(last, 1));
  });

  test('a writer leaves alone a file that another is replacing in its folder', async () => {
    await put(store, 1, [file('a.py')]);
    const label = join(graphFolder(), 'repository.json');
    async function* slowly() {
      yield Buffer.from('{');
      await put(store, 2, [file('b.py')]);
      yield Buffer.from('}');
    }
    await replaceFileFrom(label, slowly());
    expect(readFileSync(label, 'utf8')).toBe('{}');
  });

  test('a kill at any moment never loses or tears a generation', async () => {
    let last = 0;
    for (let delay = 0; delay < 45; delay += 3) {
      const writer = startWriter(Infinity);
      await writer.writing;
      await sleep(delay);
      await writer.kill();
      const number = await wholeGeneration();
      expect(number).toBeGreaterThanOrEqual(last);
      last = number;
    }
    await startWriter(1).exited;
    expect(await wholeGeneration()).toBe(last + 1);
  });
});

describe('damage', () => {
  const USER_VERSION_OFFSET = 60;

  async function reopenAfter(path, change) {
    await store.close();
    const bytes = change(readFileSync(path));
    if (bytes) writeFileSync(path, bytes);
    else rmSync(path);
    store = await openSqliteStore(home);
  }

  test.each([
    ['overwritten', (bytes) => bytes.fill(7)],
    ['emptied', (bytes) => bytes.subarray(0, 0)],
    ['cut short', (bytes) => bytes.subarray(0, bytes.length / 2)],
    ['zeroed behind its first pages', (bytes) => bytes.fill(0, 8192)],
    ['deleted', () => undefined],
    ['of another format', (bytes) => bytes.fill(9, USER_VERSION_OFFSET, USER_VERSION_OFFSET + 4)],
  ])('a graph that is %s reads as not indexed, and is rebuilt', async (_, change) => {
    await startWriter(1).exited;
    await reopenAfter(join(graphFolder(), builds()[0]), change);
    await expect(paths(store)).rejects.toMatchObject({ code: 'not_indexed' });
    await put(store, 1, [file('new.py')]);
    expect(await paths(store)).toEqual(['new.py']);
    expect(builds()).toHaveLength(1);
  });

  test.each([
    ['overwritten', (bytes) => bytes.fill(7)],
    ['changed inside an entry', (bytes) => bytes.fill(7, bytes.indexOf('marker'), bytes.indexOf('marker') + 1)],
  ])('a parse cache that is %s misses, and then works again', async (_, change) => {
    const entries = new Map([['key', { text: 'marker', lineCount: 1, symbols: [], search: file('a').content.search }]]);
    await store.parseCache('same').put(entries);
    await reopenAfter(join(home, 'parsed', readdirSync(join(home, 'parsed'))[0]), change);
    expect((await store.parseCache('same').get(['key'])).size).toBe(0);
    await store.parseCache('same').put(entries);
    expect(await store.parseCache('same').get(['key'])).toEqual(entries);
  });

  test('a batch that fails halfway cannot be committed', async () => {
    await put(store, 1, [file('old.py')]);
    const writing = store.write('repo', async (writer) => {
      await writer.putFiles([file('twice.py'), file('twice.py')]).catch(() => {});
      await writer.commit(generation(2));
    });
    await expect(writing).rejects.toThrow('UNIQUE');
    expect(await paths(store)).toEqual(['old.py']);
  });
});

describe('the home folder', () => {
  test.skipIf(isWindows)('is private', () => {
    expect(statSync(home).mode & 0o777).toBe(0o700);
  });

  test('cannot be a file', async () => {
    await expect(openSqliteStore(program)).rejects.toThrow(`Cannot write to ${program}`);
  });

  test('is never left through an id', async () => {
    for (const id of ['..', '', '../x'])
      await expect(store.removeRepository(id)).rejects.toThrow('not a repository id');
  });

  test.skipIf(isWindows || process.getuid() === 0)('is named when it is read-only', async () => {
    const other = mkdtempSync(join(scratch, 'read-only-'));
    chmodSync(other, 0o500);
    await expect(openSqliteStore(other)).rejects.toThrow(/Cannot write to .* read-only/);
  });

  test.each([1, 2])('keeps what a full or read-only disk needs to read generation %i', async (last) => {
    await store.close();
    await startWriter(last).exited;
    for (const database of [join(home, 'catalogue.db'), join(graphFolder(), builds()[0])]) {
      expect(statSync(`${database}-wal`).size).toBe(0);
      expect(statSync(`${database}-shm`).size).toBeGreaterThan(0);
    }
  });

  test.skipIf(isWindows).each([1, 2])('is named when it has no room after generation %i, which stays', async (last) => {
    await startWriter(last).exited;
    const limited = ['-c', 'ulimit -f 2000 && exec "$@"', 'sh', process.execPath, program, home, '1', 'large'];
    expect(spawnSync('sh', limited).stderr.toString()).toMatch(/^CodeatlasError: Cannot write to .* disk is full.*\n$/);
    expect(await wholeGeneration()).toBe(last);
  });
});
