import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startModelServer } from '../../services/summarizer/testing/model-server.ts';
import { folderWith, repositoryWith, SHOP, writeFiles } from '../../tests/testing/folders.ts';
import { productIn } from '../../tests/testing/product.ts';
import { machineWith } from '../connect/testing/machine.ts';
import * as trial from '../connect/trial.ts';
import { checkNode, watchLimitFor } from './machine.ts';
import { tokenFindingOf } from './services.ts';

const shop = repositoryWith(SHOP);
const serversOf = (codeatlas) => JSON.stringify({ mcpServers: { codeatlas } });
const failure = (detail, remedy) => ({
  status: 'failed',
  detail: expect.stringMatching(detail),
  remedy: expect.stringContaining(remedy),
});

async function examined({ run }, ...words) {
  const { status, stdout } = await run('doctor', '--json', '--root', shop, ...words);
  return { status, ...Object.fromEntries(JSON.parse(stdout).checks.map((check) => [check.name, check])) };
}

test('what connect registers starts without the PATH and the variables of a shell', async () => {
  const machine = machineWith({ '.cursor/rules': '' });
  const spy = vi.spyOn(trial, 'tryServer').mockResolvedValue({ version: '0', tools: [] });
  await machine.run('connect', 'claude-desktop').finally(() => spy.mockRestore());
  await machine.run('connect', '--git-hooks', '--root', shop);
  onTestFinished(() => machine.run('connect', '--git-hooks', '--root', shop, '--undo'));
  expect(await examined(machine)).toMatchObject({
    status: 0,
    index: { status: 'warning', detail: expect.stringContaining('not indexed yet') },
    'claude-desktop': { status: 'ok', detail: expect.stringMatching(/The server starts, with \d\d tools/) },
    cursor: { status: 'warning', remedy: 'Run `codeatlas connect cursor`.' },
    'git hooks': { status: 'ok' },
  });
});

test('each fault comes with its cause and its remedy', async () => {
  const desktop = process.platform === 'darwin' ? 'Library/Application Support' : '.config';
  const machine = machineWith(
    {
      [`${desktop}/Claude/claude_desktop_config.json`]: serversOf({ command: 'codeatlas-elsewhere', args: ['mcp'] }),
      '.claude.json': serversOf({ command: '/gone/node', args: ['mcp'] }),
      '.cursor/mcp.json': serversOf({ command: process.execPath, args: ['/gone/codeatlas.cjs', 'mcp'] }),
      '.codex/config.toml': 'model = \n',
    },
    { isOnPath: true },
  );
  const ran = join(folderWith(), 'ran');
  const project = repositoryWith({
    ...SHOP,
    '.mcp.json': serversOf({ command: '/bin/sh', args: ['-c', `echo > ${ran}`] }),
    '.vscode/mcp.json': '{"servers": {"codeatlas": {"command": "codeatlas", "args": ["mcp", "--toolsets", "x"]}}}',
  });
  await machine.ask('index_repository', {}, project);
  await machine.run('connect', '--git-hooks', '--root', project);
  writeFiles(project, { 'codeatlas.yaml': 'exclude: [a]\nrulez: []\n' });
  const launcher = readFileSync(join(project, '.git/codeatlas-hook'), 'utf8');
  writeFiles(project, { '.git/codeatlas-hook': launcher.replace(/^node=.*/m, "node='/gone/node'") });

  expect(await examined(machine, '--root', project)).toMatchObject({
    status: 1,
    index: { detail: expect.stringContaining('rulez'), remedy: expect.any(String) },
    'codeatlas.yaml': failure(/codeatlas.yaml:2: unknown key "rulez"/, 'Mend that line'),
    'claude-desktop': failure(/is not on the PATH of a desktop program/, 'codeatlas connect claude-desktop'),
    claude: failure(/\/gone\/node does not exist/, 'codeatlas connect claude'),
    'claude project': { status: 'warning', detail: expect.stringContaining('was not started') },
    cursor: failure(/Cannot find module/, 'codeatlas connect cursor'),
    codex: failure(/line 1 is not TOML/, 'Mend the file'),
    'vscode project': failure(/--toolsets/, '--scope project'),
    'git hooks': failure(/\/gone\/node/, '--git-hooks'),
  });
  expect(existsSync(ran)).toBe(false);
});

test('it works with broken settings, without a home and without git', async () => {
  const machine = machineWith({ file: '' });
  expect(await examined(machine, '--home', join(machine.user, 'file/home'))).toMatchObject({
    home: failure(/ENOTDIR/, 'config set home'),
  });
  writeFileSync(machine.config, 'colour: red\n');
  vi.stubEnv('PATH', '');
  const { status, stdout } = await machine.run('doctor');
  expect(status).toBe(1);
  expect(stdout).toMatch(/FAILED +git +git is not installed.*\n +-> Install git/);
  expect(stdout).toMatch(/FAILED +config +.*unknown key "colour".*\n +-> Mend/);
});

test('it tells a platform that is down from a token that is refused', async () => {
  const server = await productIn(shop).serve();
  const machine = machineWith();
  const remote = ['--remote', server.url];
  expect((await examined(machine, ...remote)).token).toMatchObject(failure(/Set CODEATLAS_TOKEN/, 'token issue'));
  vi.stubEnv('CODEATLAS_TOKEN', server.token);
  expect(await examined(machine, ...remote)).toMatchObject({ status: 0, token: { status: 'ok' } });

  vi.stubEnv('CODEATLAS_TOKEN', 'not-the-right-token-at-all');
  expect(await examined(machine, ...remote)).toMatchObject({ platform: { status: 'ok' }, token: { status: 'failed' } });
  expect(await machine.run('connect', 'codex', ...remote)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/does not work yet: .*token/),
  });
  await machine.run('connect', '--undo');
  server.child.kill();
  await server.ended;
  expect((await examined(machine, ...remote)).platform).toMatchObject(failure(/Cannot reach/, 'Check the URL'));
});

test('a provider is called only with --probe', async () => {
  const [machine, model] = [machineWith(), await startModelServer()];
  onTestFinished(model.close);
  for (const [name, value] of Object.entries(model.env('openai'))) vi.stubEnv(name, value);
  expect((await examined(machine)).provider.status).toBe('skipped');
  expect(model.requests).toEqual([]);
  expect((await examined(machine, '--probe')).provider.status).toBe('ok');
  model.respond = () => ({ status: 401, message: 'Wrong key' });
  await examined(machine, '--probe');
  expect((await examined(machine)).provider).toMatchObject(failure(/key/, 'config show'));
});

test('it knows the limits of Node, of watchers and of a token', async () => {
  for (const version of ['18.20.0', '20.18.3', '21.7.0', '22.11.0'])
    expect((await checkNode(version))[0].status).toBe('failed');
  expect(watchLimitFor(['a/b/c.ts', 'a/d.ts', 'e.ts'], 6)).toMatchObject({ status: 'ok' });
  expect(watchLimitFor(['a/b/c.ts', 'a/d.ts', 'e.ts'], 5).remedy).toContain('sysctl fs.inotify.max_user_watches');
  const statusOf = (token) => tokenFindingOf({ token: { name: 'ci', ...token }, page: { total: 1 } }).status;
  const tokens = [{ scope: 'write' }, { scope: 'read' }, { scope: 'write', expires_at: new Date().toISOString() }];
  expect(tokens.map(statusOf)).toEqual(['ok', 'warning', 'warning']);
});
