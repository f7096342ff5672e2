import { readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folderWith, git, write } from '../../../adapters/git/testing/folders.ts';
import { remoteIdOf } from '../../../contracts/remotes.ts';
import { listen, startPlatform } from './testing/platform.ts';

const LOGIN = { user: 'deploy', token: 'token-that-must-stay-hidden' };

test('a pushed repository has the graph and the skipped files of its checkout', async () => {
  const { project, call, store } = await startPlatform({ allowsFolders: true });
  const shop = project('shop', {
    'src/a.ts': "import { b } from './b';\nexport const a = () => b();\n",
    'src/b.ts': '\uFEFFexport function b() {}\r\n',
    'src/naïve café.py': 'def f(): pass\n',
    'src/empty.py': '',
    'src/big.json': ' '.repeat(2 ** 20 + 1),
    'src/long.py': `x = '''\n${'a phrase\n'.repeat(30_000)}'''\n`,
    'src/.env': 'A=1',
    'src/logo.png': 'x',
    'src/.codeatlasignore': '\uFEFFgenerated/\r\n!node_modules/kept/\r\n',
    'src/generated/g.ts': '',
    'src/node_modules/kept/k.ts': '',
    'src/node_modules/other/o.ts': '',
    'src/env/pyvenv.cfg': '',
    'src/env/e.py': '',
    'src/a.test.ts': '',
    'src/tracked/t.ts': '',
    'docs/d.md': '',
    'scope.yaml': "include: [src]\nexclude: ['*.test.ts']\n",
  });
  symlinkSync('a.ts', join(shop.root, 'src/link.ts'));
  symlinkSync('scope.yaml', join(shop.root, 'codeatlas.yaml'));
  shop.push({ '.gitignore': 'tracked/\nbuilt/\n', 'src/built/x.ts': '' });
  await shop.add({ name: 'pushed' });
  await call('index_repository', { path: shop.root });

  const [pushed, local] = await Promise.all(
    (await store.repositories()).map(async ({ id, name }) => {
      const files = await store.read(id, (graph) => graph.files());
      const { repository: _, ...exported } = await call('export_graph', { repo: name, budget: 1_000_000 });
      return {
        files: files.map((file) => ({ ...file, stamp: '' })).sort((a, b) => (a.path < b.path ? -1 : 1)),
        exported: JSON.stringify(exported).replaceAll(name, 'NAME'),
      };
    }),
  );
  expect(pushed).toEqual(local);
  expect(pushed!.exported).toContain('src/b.ts::b');
  expect(
    pushed!.files.map(({ path, status }) => path.replace('src/', '') + (status === 'skipped' ? '!' : '')).join(' '),
  ).toBe(
    'codeatlas.yaml! .codeatlasignore .env! a.ts b.ts big.json! empty.py link.ts! long.py naïve café.py node_modules/kept/k.ts tracked/t.ts',
  );
});

test('a submodule is counted as skipped, and a bad settings file keeps the last graph', async () => {
  const { project, host, text, header, call } = await startPlatform();
  const shop = project('shop');
  git(shop.root, 'update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},libs/other`);
  git(shop.root, 'commit', '-qm', 'Add a submodule');
  host.push(shop.root, 'shop');
  const { revision } = await shop.add();
  expect(await text('get_status')).toContain('libs/other: a submodule');

  shop.push({ 'codeatlas.yaml': 'includes: []\n' });
  await shop.announce();
  expect(await header('shop')).toMatchObject({ revision, stale_reason: expect.stringContaining('codeatlas.yaml:1') });
  expect((await call('list_dead_letters')).dead_letters).toEqual([]);
});

test('an empty repository, a changed default branch and a deleted branch', async () => {
  const { project, host, call, ended, notify, header } = await startPlatform();
  const url = host.create('shop');
  await ended((await call('add_repo', { url })).job.id);
  expect(await header('shop')).toEqual({ name: 'shop', fresh: true });
  const shop = project('shop');
  await shop.announce();
  await shop.add({ branch: 'main' });

  const revision = shop.push({ 'b.py': '' }, 'trunk');
  const bare = host.folderOf('shop');
  git(bare, 'symbolic-ref', 'HEAD', 'refs/heads/trunk');
  await ended((await notify(url, 'refs/heads/trunk', { default_branch: 'trunk' })).jobs[0]);
  expect(await header('shop')).toMatchObject({ revision, branch: 'trunk', fresh: true });

  git(bare, 'branch', '-D', 'main');
  await shop.announce();
  expect(await header('shop@main')).toMatchObject({
    branch: 'main',
    stale_reason: `indexing fails: ${url} has no branch main`,
  });
  git(bare, 'update-ref', '-d', 'refs/heads/trunk');
  expect((await ended((await notify(url, 'refs/heads/trunk')).jobs[0])).error).toBe(`${url} no longer has any branch`);
  expect((await header('shop')).revision).toBe(revision);
});

test('a damaged mirror is replaced without costing an attempt', async () => {
  const { project, replica, call, ended } = await startPlatform();
  const shop = project('shop');
  await shop.add();
  const mirror = join(replica.mirrors, remoteIdOf('shop'));
  const blob = git(shop.root, 'rev-parse', 'HEAD:a.py').replace(/^../, 'objects/$&/');
  const damages = [
    () => write(mirror, { 'refs/heads/indexed.lock': '' }),
    () => write(mirror, { config: '[[[' }),
    () => rmSync(join(mirror, 'HEAD')),
    () => rmSync(join(mirror, blob)),
    () => (rmSync(join(mirror, blob)), writeFileSync(join(mirror, blob), 'noise')),
  ];
  for (const [index, damage] of damages.entries()) {
    damage();
    const revision = shop.push({ 'b.py': `b = ${index}\n` });
    expect(await ended((await call('reindex_repo', { repo: 'shop' })).job.id)).toMatchObject({
      state: 'done',
      revision,
    });
  }
});

test('a fetch that loses its connection keeps the mirror', async () => {
  const { project, replica, host } = await startPlatform();
  const shop = project('shop');
  const first = (await shop.add()).revision;
  const revision = shop.push();
  let posts = 0;
  // The first one lists the tip.
  host.intercept = ({ method }, response) => {
    if (method === 'POST' && ++posts > 1) response.writeHead(200).destroy();
  };
  expect((await shop.announce()).state).toBe('failed');
  expect(git(join(replica.mirrors, remoteIdOf('shop')), 'rev-parse', 'indexed')).toBe(first);
  host.intercept = undefined;
  expect(await shop.announce()).toMatchObject({ state: 'done', revision });
});

test('impact compares with a base on a replica that has no mirror yet', async () => {
  const { project, host, text, replica, startReplica } = await startPlatform();
  const shop = project('shop', { 'a.py': 'def one():\n    return 1\n\n\ndef two():\n    return 2\n' });
  git(host.folderOf('shop'), 'tag', '-a', '-m', 'First', 'v1', 'main');
  const first = git(shop.root, 'rev-parse', 'HEAD');
  shop.push({ 'elsewhere.py': '' }, 'release');
  git(shop.root, 'reset', '--hard', first);
  shop.push({ 'a.py': 'def one():\n    return 1\n\n\ndef two():\n    return 3\n' });
  await shop.add();
  await replica.close();
  await startReplica();
  for (const base of ['HEAD~1', 'v1', 'release', 'origin/release', first.slice(0, 9)]) {
    const answer = await text('get_impact', { base });
    expect(answer).toContain('two');
    expect(answer).not.toMatch(/\bone\b|elsewhere/);
  }
  for (const base of ['nothing', '--output=x', 'HEAD~9', 'HEAD:a.py']) {
    await expect(text('get_impact', { base })).rejects.toThrow('is not a commit, branch or tag');
  }
  await expect(text('get_impact')).rejects.toThrow('shop has no working tree');
});

test('a token is used, and shows nowhere, even when the server quotes it', async () => {
  const trace = join(folderWith(), 'trace');
  const { project, host, store, lines, replica, startReplica } = await startPlatform({}, { login: LOGIN });
  const shop = project('shop');
  vi.stubEnv('GIT_TRACE_CURL', trace).stubEnv('GIT_TRACE_REDACT', '0');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect((await shop.add()).state).toBe('done');
  host.intercept = ({ headers }, response) =>
    response.writeHead(400, { 'content-type': 'text/plain' }).end(`${headers.authorization} is ${LOGIN.token}`);
  expect((await shop.announce()).error).toContain('Basic *** is ***');

  const stored = readdirSync(replica.mirrors, { recursive: true, encoding: 'utf8' })
    .map((path) => join(replica.mirrors, path))
    .flatMap((path) => (statSync(path).isFile() ? [readFileSync(path, 'latin1')] : []));
  const everything = JSON.stringify([
    stored,
    lines,
    await store.records.list('remote'),
    await store.records.list('job'),
  ]);
  expect(everything).not.toContain(LOGIN.token);
  expect(everything).not.toContain(btoa(`${LOGIN.user}:${LOGIN.token}`));
  expect(statSync(trace, { throwIfNoEntry: false })).toBeUndefined();

  host.intercept = undefined;
  await replica.close();
  const wrong = await startReplica({ credentials: `${host.url} wrong` });
  expect((await shop.announce()).error).toBe(`${shop.url} refused the token in CODEATLAS_GIT_CREDENTIALS`);
  await wrong.close();
  await startReplica({ credentials: `${host.url}/other ${LOGIN.user} ${LOGIN.token}` });
  expect((await shop.announce()).error).toContain('needs a token');
});

test('a redirect is not followed, but the ending .git is tried', async () => {
  const { project, host, call, ended } = await startPlatform();
  const visits: unknown[] = [];
  const elsewhere = await listen((request, response) => (visits.push(request.url), response.end()));
  project('shop');
  host.intercept = ({ url }, response) =>
    url!.startsWith('/shop.git') || response.writeHead(301, { location: elsewhere + url }).end();
  expect((await ended((await call('add_repo', { url: `${host.url}/shop` })).job.id)).state).toBe('done');
  expect((await ended((await call('add_repo', { url: `${host.url}/moved` })).job.id)).error).toContain(
    'redirects elsewhere',
  );
  expect(visits).toEqual([]);
});

test('git goes through the proxy that the standard variable names', async () => {
  const { project } = await startPlatform();
  const asked: unknown[] = [];
  const proxy = await listen((request, response) => (asked.push(request.url), response.writeHead(502).end()));
  vi.stubEnv('http_proxy', proxy).stubEnv('no_proxy', '').stubEnv('NO_PROXY', '');
  onTestFinished(() => void vi.unstubAllEnvs());
  const shop = project('shop');
  await shop.add();
  expect(asked).toEqual([`${shop.url}/info/refs?service=git-upload-pack`]);
});

test('no operation reaches a folder on the server, unless its file URL is allowed', async () => {
  const { project, call, store, bus, replica, startReplica, ended } = await startPlatform({ allowed: ['*'] });
  const { root } = project('shop');
  const url = pathToFileURL(root).href;
  const attempts = [
    () => call('index_repository', { path: root }),
    () => call('switch_project', { path: root }),
    () => call('get_status', {}, { folder: root }),
    () => bus.request('ingest.diff', { repository: { id: 'x', name: 'x', identity: 'x', root } }),
  ];
  for (const attempt of attempts) await expect(attempt()).rejects.toThrow('only git remotes');
  await expect(call('get_status', { repo: root })).rejects.toThrow('Unknown repository');
  await expect(call('add_repo', { url: root })).rejects.toThrow('must look like');
  await expect(call('add_repo', { url })).rejects.toThrow('not an allowed remote');
  expect(await store.repositories()).toEqual([]);

  await replica.close();
  await startReplica({ allowed: [url] });
  expect((await ended((await call('add_repo', { url })).job.id)).state).toBe('done');
});
