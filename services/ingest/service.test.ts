import { renameSync, rmSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { checkoutWith, commit, folderWith, git, write } from '../../adapters/git/testing/folders.ts';
import { INGEST_OPERATIONS } from '../../contracts/operations/ingest.ts';
import { deploy } from './testing/deployment.ts';

afterEach(() => vi.unstubAllEnvs());

const FILES = {
  'src/a.ts': `import { b } from './b';\nexport function a() { b(); }\n`,
  'src/b.ts': 'export function b() {}\n',
};
const CALL = 'src/a.ts::a CALLS src/b.ts::b';
const notes = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${index}.md`, `${index}`]));

describe('updating', () => {
  test('says what was indexed, changed and skipped', async () => {
    const root = folderWith({ ...FILES, '.env': 'A=1', 'old.md': '' });
    const atlas = await deploy();
    await atlas.index(root);
    write(root, { 'src/b.ts': '\nexport function b() {}', 'new.md': '# New' });
    rmSync(join(root, 'old.md'));
    expect(INGEST_OPERATIONS[0].render(await atlas.index(root)).split('\n')).toEqual([
      `project (${root})`,
      '3 files indexed: 1 added, 1 changed, 1 removed',
      '0 partly parsed, 1 skipped:',
      '  .env: skipped, secret file',
    ]);
    expect(atlas.events.at(-1)!.changedPaths.sort()).toEqual(['new.md', 'old.md', 'src/b.ts']);
    expect(await atlas.graph(root)).toContain(CALL);
    expect(await atlas.graph(root)).toEqual(await (await deploy()).graph(root));
  });

  test('an unchanged or merely touched tree takes no lock, and an edit parses one file', async () => {
    const root = checkoutWith(FILES);
    const atlas = await deploy();
    await atlas.index(root);
    const [writes, requests] = [vi.spyOn(atlas.store, 'write'), vi.spyOn(atlas.bus, 'request')];
    utimesSync(join(root, 'src/a.ts'), 1, 1);
    expect((await atlas.refresh({ folder: root })).freshness).toEqual({ fresh: true });
    expect(writes).not.toHaveBeenCalled();
    write(root, { 'src/b.ts': 'export function c() {}\n' });
    expect(await atlas.graph(root)).not.toContain(CALL);
    const parsed = () => requests.mock.calls.flatMap(([subject, jobs]) => (subject === 'parser.parse' ? jobs : []));
    expect(parsed()).toMatchObject([{ path: 'src/b.ts' }]);
    await atlas.index(root, true);
    expect(parsed()).toContainEqual(expect.objectContaining({ path: 'src/a.ts' }));
  });

  test('many touched files get new stamps once, without a new generation', async () => {
    const root = folderWith(notes(40));
    const atlas = await deploy();
    await atlas.index(root);
    write(root, notes(40));
    await setTimeout(30);
    const writes = vi.spyOn(atlas.store, 'write');
    await atlas.index(root);
    await atlas.index(root);
    expect([writes.mock.calls.length, atlas.events.length]).toEqual([1, 1]);
  });

  test('a lost parse cache is mended from the stored source', async () => {
    const latin = Buffer.from('# coding: latin-1\ndef café(): pass\n', 'latin1');
    const root = folderWith({ 'lib.py': latin, 'main.py': '' });
    const first = await deploy();
    await first.index(root);
    await first.close();
    rmSync(join(first.home, 'parsed'), { recursive: true });
    write(root, { 'main.py': 'from lib import café\ncafé()\n' });
    expect(await (await deploy('off', first.home)).graph(root)).toContain('main.py CALLS lib.py::café');
  });

  test('calls and processes that arrive together index once', async () => {
    const root = checkoutWith(FILES);
    const one = await deploy();
    const other = await deploy('off', one.home);
    const graphs = await Promise.all([one, other, one, other].map((atlas) => atlas.graph(root)));
    for (const graph of graphs) expect(graph).toContain(CALL);
    expect(one.events.length + other.events.length).toBe(1);
  });

  test('when an update fails, the last generation answers and says why', async () => {
    const root = folderWith(FILES);
    const atlas = await deploy();
    await atlas.index(root);
    write(root, { 'codeatlas.yaml': 'includes: [src]' });
    await expect(atlas.index(root)).rejects.toThrow('codeatlas.yaml:1');
    expect((await atlas.refresh({ folder: root })).freshness).toEqual({
      fresh: false,
      reason: expect.stringContaining('codeatlas.yaml:1'),
    });
    rmSync(root, { recursive: true });
    expect((await atlas.refresh({}, 'project')).freshness).toEqual({
      fresh: false,
      reason: `The folder ${root} no longer exists`,
    });
  });

  test('an impatient caller is told so, and indexing goes on', async () => {
    const root = folderWith(FILES);
    const atlas = await deploy();
    const session = { folder: root, patienceMilliseconds: 0 };
    await expect(atlas.refresh(session)).rejects.toMatchObject({
      code: 'not_indexed',
      message: expect.stringContaining('still being indexed'),
    });
    await vi.waitUntil(() => atlas.events.length, 30_000);
    write(root, { 'c.ts': '' });
    expect((await atlas.refresh(session)).freshness.fresh).toBe(false);
  });

  test.each(['auto', 'poll'] as const)('watching by %s follows edits and branch switches unasked', async (watch) => {
    const root = checkoutWith(FILES);
    git(root, 'checkout', '-qb', 'topic');
    write(root, { 'topic.md': '' });
    commit(root);
    const atlas = await deploy(watch);
    await atlas.index(root);
    write(root, { 'new/folder/c.ts': '' });
    await vi.waitUntil(() => atlas.events.at(-1)!.changedPaths.includes('new/folder/c.ts'), 30_000);
    git(root, 'checkout', '-q', 'main');
    await vi.waitUntil(() => atlas.events.at(-1)!.generation.branch === 'main', 30_000);
    expect(atlas.events.at(-1)!.changedPaths).toEqual(['topic.md']);
  });

  test('a failure in the background is published', async () => {
    const root = folderWith({ 'a.md': '' });
    const atlas = await deploy('auto');
    await atlas.index(root);
    const stale = new Promise((resolve) => atlas.bus.subscribe('stale', resolve));
    write(root, { 'codeatlas.yaml': 'includes: [src]' });
    expect(await stale).toMatchObject({ reason: expect.stringContaining('codeatlas.yaml:1') });
  });

  test('a call straight after a write sees it, even at the same size', async () => {
    const root = folderWith(FILES);
    const atlas = await deploy('auto');
    for (let round = 10; round < 30; round++) {
      write(root, { 'src/b.ts': `function f${round}() {}` });
      expect(await atlas.graph(root)).toContain(`src/b.ts::f${round} 1-1`);
    }
  });

  test('the diff leaves out untracked files that are not indexed', async () => {
    const root = checkoutWith({});
    write(root, { 'new.md': 'new\n', '.env': 'A=1\n', 'node_modules/a.js': 'a\n' });
    const atlas = await deploy();
    const diff = await atlas.bus.request('ingest.diff', await atlas.refresh({ folder: root }));
    expect(diff.match(/^\+\+\+ .*/gm)).toEqual(['+++ b/new.md']);
  });
});

describe('finding the repository', () => {
  test('a folder inside a checkout means the checkout, unless that leaves it out', async () => {
    const root = checkoutWith({ 'docs/a.md': '', 'b.md': '', '.gitignore': 'scratch', 'scratch/c.md': '' });
    const atlas = await deploy();
    expect(await atlas.index(join(root, 'docs'))).toMatchObject({
      repository: { root },
      note: expect.stringContaining('docs is part of'),
    });
    expect((await atlas.refresh({ folder: join(root, 'scratch') })).repository.root).toBe(root);
    expect((await atlas.index(join(root, 'scratch'))).repository.name).toBe('scratch');
  });

  test('takes a name, an id or a folder, and registers nothing that a call only names', async () => {
    const [root, other] = [folderWith({ 'docs/a.md': '' }), folderWith({}, 'other')];
    const atlas = await deploy();
    await expect(atlas.refresh({})).rejects.toThrow('Nothing is indexed yet');
    const { repository } = await atlas.refresh({ folder: root }, 'project');
    for (const repo of [undefined, 'project', repository.id, join(root, 'docs')]) {
      expect((await atlas.refresh({}, repo)).repository).toEqual(repository);
    }
    for (const repo of [other, 'docs', 'projcet']) {
      await expect(atlas.refresh({ folder: root }, repo)).rejects.toThrow('Known repositories: project.');
    }
    expect(await atlas.operate('switch_project', { path: other })).toEqual({
      repository: { name: 'other', root: other },
    });
    await expect(atlas.refresh({})).rejects.toThrow('No repository was named. Known repositories: other, project.');
    await expect(atlas.index(join(root, 'missing'))).rejects.toThrow('does not exist');
    await expect(atlas.index(join(root, 'docs/a.md'))).rejects.toThrow('is a file, not a folder');
  });

  test('the home folder is never indexed unasked, even as a checkout', async () => {
    const home = checkoutWith({ 'code/a.md': '' });
    vi.stubEnv('HOME', home);
    vi.stubEnv('USERPROFILE', home);
    const atlas = await deploy();
    await expect(atlas.refresh({ folder: home })).rejects.toThrow('is not indexed unless you ask');
    await expect(atlas.operate('index_repository', {}, { folder: home })).rejects.toThrow(
      'is not indexed unless you ask',
    );
    expect((await atlas.refresh({ folder: join(home, 'code') })).repository.name).toBe('code');
    await expect(atlas.operate('index_repository', {}, { folder: home })).rejects.toThrow(
      'is not indexed unless you ask',
    );
    expect((await atlas.index(home)).repository.root).toBe(home);
  });

  test.each([checkoutWith, folderWith])('a moved folder keeps its identity and its graph', async (create) => {
    const root = create({ 'a.md': '' });
    const atlas = await deploy();
    const { repository } = await atlas.refresh({ folder: root });
    const moved = join(dirname(root), 'moved');
    renameSync(root, moved);
    expect((await atlas.index(moved)).changes).toEqual({ added: 0, changed: 0, removed: 0 });
    expect(await atlas.store.repositories()).toEqual([{ ...repository, name: 'moved', root: moved }]);
  });

  test('each worktree answers for itself, under its own name', async () => {
    const root = checkoutWith({ 'a.md': '' });
    const worktree = join(dirname(root), 'fix', 'project');
    git(root, 'worktree', 'add', '-q', worktree);
    write(worktree, { 'b.md': '' });
    const atlas = await deploy();
    expect(await atlas.graph(root)).not.toContain('b.md indexed');
    expect(await atlas.graph(worktree)).toContain('b.md indexed');
    const [one, other] = await atlas.store.repositories();
    expect([one!.name, other!.name].sort()).toEqual(['fix-project', 'project']);
    expect(one!.identity).toBe(other!.identity);
  });

  test('a removed repository stays removed, though another process watches it', async () => {
    const root = folderWith({ 'a.md': '' });
    const watcher = await deploy('auto');
    await watcher.index(root);
    await (await deploy('off', watcher.home)).operate('remove_repo', { repo: 'project' });
    const looks = vi.spyOn(watcher.store, 'repositories');
    write(root, { 'b.md': '' });
    await vi.waitUntil(() => looks.mock.calls.length, 30_000);
    await setTimeout(100);
    expect([watcher.events.length, await watcher.store.repositories()]).toEqual([1, []]);
  });
});

test('another repository that is cloned into an indexed folder gets its own identity', async () => {
  const { index, store } = await deploy();
  const [root, other] = [checkoutWith({ 'a.py': 'a = 1\n' }), checkoutWith({ 'b.py': 'b = 1\n' }, 'other')];
  const identities = async () => (await store.repositories()).map(({ identity }) => identity);
  await index(other);
  await index(root);
  const [ofOther, ofRoot] = await identities();
  git(root, 'checkout', '-q', '--orphan', 'pages');
  git(root, 'commit', '-qm', 'Start anew');
  await index(root);
  expect(await identities()).toEqual([ofOther, ofRoot]);

  rmSync(root, { recursive: true });
  git(other, 'clone', '-q', other, root);
  expect((await index(root)).files.indexed).toBe(1);
  expect(await identities()).toEqual([ofOther, ofOther]);
});

test('takes nothing from a parser of another version', async () => {
  const { bus, index, graph } = await deploy();
  const folder = folderWith({ 'a.ts': 'export function a() {}' });
  const request = bus.request.bind(bus);
  const older = vi.spyOn(bus, 'request').mockImplementation(async (subject, message) => {
    const reply = await request(subject, message);
    return subject === 'parser.parse' ? reply.map((file) => ({ ...file, symbols: [], version: 'older' })) : reply;
  });
  await expect(index(folder)).rejects.toMatchObject({ code: 'unavailable' });
  older.mockRestore();
  expect(await graph(folder)).toContain('a.ts::a 1-1');
});
