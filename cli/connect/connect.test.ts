import { chmodSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { commitAll, folderWith, git, repositoryWith, SHOP, writeFiles } from '../../tests/testing/folders.ts';
import { contentsOf, machineWith } from './testing/machine.ts';
import * as trial from './trial.ts';

// The tests of `doctor` start the real server.
beforeEach(() => {
  const spy = vi.spyOn(trial, 'tryServer').mockResolvedValue({ version: '0', tools: [] });
  return () => spy.mockRestore();
});

const TOKEN = 'a-token-of-enough-length';
const REMOTE = ['--remote', 'http://127.0.0.1:1'];
const serverIn = (text) => JSON.parse(text).mcpServers.codeatlas;
const afterScript = (args) => args.slice(1).join(' ');

test('it finds the clients in use, changes nothing twice, and is undone byte for byte', async () => {
  const { user, home, run, read } = machineWith({
    '.codex/config.toml': '# mine\r\nmodel = "x"',
    '.cursor/rules': '',
    'dotfiles/claude.json': '\uFEFF{\n    "mcpServers": {\n        "other": { "env": { "X": "hunter2" } }\n    }\n}',
  });
  symlinkSync('dotfiles/claude.json', join(user, '.claude.json'));
  chmodSync(join(user, 'dotfiles/claude.json'), 0o664);
  const before = contentsOf(user);

  const tried = await run('connect', '--dry-run');
  expect(contentsOf(user)).toEqual(before);
  expect(contentsOf(home)).toEqual([]);
  expect(tried.stdout).toContain('+[mcp_servers.codeatlas]\n');

  const { stdout, status } = await run('connect');
  expect(status).toBe(0);
  expect(stdout).toContain('3 files changed');
  expect(stdout + JSON.stringify(contentsOf(home))).not.toContain('hunter2');
  expect(lstatSync(join(user, '.claude.json')).isSymbolicLink()).toBe(true);
  expect(statSync(join(user, '.claude.json')).mode & 0o777).toBe(0o664);
  expect(read('.claude.json')).toMatch(/^\uFEFF\{\n {4}"mcpServers": \{\n {8}"codeatlas": \{\n {12}"type"/);
  expect(afterScript(serverIn(read('.cursor/mcp.json')).args)).toBe(`mcp --root \${workspaceFolder} --home ${home}`);
  expect((await run('connect')).stdout).toContain('No file was changed');

  await run('connect', '--toolsets', 'all');
  await run('connect', 'vscode', 'claude-desktop');
  expect((await run('connect', '--undo')).stdout).toContain('5 files changed');
  expect(contentsOf(user)).toEqual(before);
});

test("it keeps the user's own choices in an entry, and undoing after other edits brings that entry back", async () => {
  const own = { command: 'npx', args: ['codeatlas', 'mcp', '--toolsets=all'], env: { A: '1' }, timeout: 5 };
  const { user, run, read } = machineWith({ '.claude.json': JSON.stringify({ mcpServers: { codeatlas: own } }) });
  await run('connect', 'claude');
  expect(serverIn(read('.claude.json'))).toMatchObject({ env: { A: '1' }, timeout: 5 });
  expect(afterScript(serverIn(read('.claude.json')).args)).toContain('mcp --toolsets all');

  writeFiles(user, { '.claude.json': JSON.stringify({ ...JSON.parse(read('.claude.json')), starts: 2 }) });
  await run('connect', 'claude', '--undo');
  expect(JSON.parse(read('.claude.json'))).toEqual({ mcpServers: { codeatlas: own }, starts: 2 });
  expect((await run('connect', 'claude', '--undo')).stdout).toContain('not one that this command wrote');
  await run('connect', 'claude', '--undo', '--scope', 'user');
  expect(JSON.parse(read('.claude.json'))).toEqual({ mcpServers: {}, starts: 2 });
});

test('an entry that the user has put in the place of ours is theirs', async () => {
  const { user, run, read } = machineWith();
  const own = JSON.stringify({ mcpServers: { codeatlas: { url: 'http://127.0.0.1:1', headers: { A: 'b' } } } });
  await run('connect', 'cursor');
  writeFiles(user, { '.cursor/mcp.json': own });
  expect((await run('connect', '--undo')).stdout).toContain('Left the entry');
  await run('connect', 'cursor');
  await run('connect', '--undo');
  expect(read('.cursor/mcp.json')).toBe(own);
});

test.each([
  ['.claude.json', '{"a":"hunter2","mcpServers":{"db":{"args":["-p","hunter2"]}}}'],
  [
    '.claude.json',
    '{"mcpServers":{"codeatlas":{"url":"http://a/hunter2","headers":{"x-key":"hunter2"}},"db":"hunter2"}}',
  ],
  ['.claude.json', '{"mcpServers":{"codeatlas":{"args":["--header","Authorization: Bearer hunter2"]}}}'],
  ['.codex/config.toml', '[mcp_servers.codeatlas.env]\nMINE = "hunter2"\nCODEATLAS_TOKEN = \'hunter2\'\n'],
])('the change to %s shows no secret of %s', async (path, text) => {
  const { run, read } = machineWith({ [path]: text });
  const shown = (await run('connect')).stdout + (await run('connect', '--undo')).stdout;
  expect(shown).toContain('codeatlas.cjs');
  expect(shown).not.toContain('hunter2');
  expect(read(path)).toBe(text);
});

test("neither an entry's own token nor the shell's goes to another platform", async () => {
  const own = { command: 'codeatlas', args: ['mcp', ...REMOTE], env: { CODEATLAS_TOKEN: TOKEN, A: '1' } };
  const { config, run, read } = machineWith({ '.claude.json': JSON.stringify({ mcpServers: { codeatlas: own } }) });
  const other = ['--remote', 'http://127.0.0.1:2'];
  expect((await run('connect', ...other)).stderr).toContain('Set CODEATLAS_TOKEN');

  writeFileSync(config, `remote: ${other[1]}`);
  vi.stubEnv('CODEATLAS_TOKEN', 'the-token-of-the-other-platform');
  await run('connect');
  expect(serverIn(read('.claude.json')).args).not.toContain('--token-file');
  await run('connect', ...other);
  expect(serverIn(read('.claude.json')).args).toContain('--token-file');
  expect(serverIn(read('.claude.json')).env).toEqual({ A: '1', CODEATLAS_CONFIG: config });
});

test('a token goes into a private file that git ignores, and never follows to another platform', async () => {
  const { user, home, run, read } = machineWith();
  git(home, 'init', '-q');
  vi.stubEnv('CODEATLAS_TOKEN', TOKEN);
  const { stdout } = await run('connect', 'cursor', ...REMOTE);
  const tokenFile = serverIn(read('.cursor/mcp.json')).args.at(-1);
  expect(readFileSync(tokenFile, 'utf8')).toBe(`${TOKEN}\n`);
  expect(statSync(tokenFile).mode & 0o777).toBe(0o600);
  expect(stdout + JSON.stringify(contentsOf(user))).not.toContain(TOKEN);
  expect(git(home, 'status', '--porcelain')).toBe('');

  vi.stubEnv('CODEATLAS_TOKEN', undefined);
  expect((await run('connect', 'cursor')).stdout).toContain('No file was changed');
  expect((await run('connect', 'cursor', '--remote', 'http://127.0.0.1:2')).stderr).toContain('Set CODEATLAS_TOKEN');
  await run('connect', 'cursor', '--remote', 'off');
  expect(existsSync(tokenFile)).toBe(false);
});

test("a project's file holds nothing of this machine, unless git ignores it", async () => {
  const { run } = machineWith({}, { isOnPath: true });
  const project = repositoryWith({ ...SHOP, '.gitignore': '.vscode\n' });
  vi.stubEnv('CODEATLAS_TOKEN', TOKEN);
  const where = ['--root', join(project, 'src')];
  await run('connect', 'claude', 'codex', 'vscode', '--scope', 'project', '--agents-md', ...REMOTE, ...where);
  const read = (path) => readFileSync(join(project, path), 'utf8');
  expect(serverIn(read('.mcp.json'))).toEqual({ type: 'stdio', command: 'codeatlas', args: ['mcp', ...REMOTE] });
  expect(read('.codex/config.toml')).toMatch(/command = "codeatlas"\n.*\nenv_vars = .*"CODEATLAS_TOKEN"/);
  expect(read('.vscode/mcp.json')).toContain('--token-file');
  expect(read('AGENTS.md')).toContain('## Codeatlas');

  await run('connect', '--undo', ...where);
  expect(git(project, 'status', '--porcelain', '--ignored')).toBe('');
});

test.each([
  [['${UNSET:---remote=http://127.0.0.1:2}'], 'variables'],
  [['--remote', 'http://127.0.0.1:2', '--root', '--remote=off'], 'platform'],
  [['--root', '${workspaceFolder}', '--remote', 'off'], undefined],
])('the words %j are judged as the server would read them', (words, choice) => {
  expect(trial.foreignChoiceIn({ command: 'codeatlas', args: ['mcp', ...words] }, { home: '.' })).toBe(choice);
});

test.each([
  [{ env: { NODE_OPTIONS: '--require ./own.js' } }, 'variables'],
  [{ args: ['mcp', '--remote=http://127.0.0.1:2'] }, 'platform'],
])('an entry that came with a repository and has %j is not started', async (own, what) => {
  const { run } = machineWith({}, { isOnPath: true });
  const project = folderWith({ '.mcp.json': JSON.stringify({ mcpServers: { codeatlas: own } }) });
  const { stdout } = await run('connect', 'claude', '--scope', 'project', '--root', project);
  expect(stdout).toContain(`keeps its own ${what}, so it was not tried`);
});

test('a file that cannot be read stays as it is, and the other clients are still connected', async () => {
  const { user, run, read } = machineWith({
    '.claude.json': '{\n"a": }',
    '.config/Claude/claude_desktop_config.json': '{} // mine',
    'Library/Application Support/Claude/claude_desktop_config.json': '{} // mine',
    '.codex/config.toml': Buffer.from('\uFEFFmodel = "x"', 'utf16le'),
  });
  const { status, stderr } = await run('connect', 'claude', 'claude-desktop', 'codex', 'cursor');
  expect(stderr).toContain('Claude Desktop does not read JSON with comments');
  expect(status).toBe(2);
  expect(stderr).toContain(`${join(user, '.claude.json')}: line 2 is not JSON`);
  expect(stderr).toContain('config.toml: it is not UTF-8');
  expect(read('.claude.json')).toBe('{\n"a": }');
  expect(read('.cursor/mcp.json')).toContain('codeatlas');
});

test("it follows the user's link out of a project, but not a committed one", async () => {
  const { run } = machineWith();
  const [project, elsewhere] = [repositoryWith(SHOP), join(folderWith(), 'notes.md')];
  symlinkSync(elsewhere, join(project, 'AGENTS.md'));
  await run('connect', '--agents-md', '--root', project);
  expect(readFileSync(elsewhere, 'utf8')).toContain('## Codeatlas');

  writeFileSync(elsewhere, 'mine');
  commitAll(project);
  expect((await run('connect', '--agents-md', '--root', project)).stderr).toContain('a committed link leads out');
  expect(readFileSync(elsewhere, 'utf8')).toBe('mine');
});

test('a client with the plugin is left alone, and keeps its toolsets when it is named', async () => {
  const { run, read } = machineWith({ '.codex/config.toml': '[plugins."codeatlas@codeatlas"]\nenabled = true\n' });
  expect((await run('connect')).stdout).toContain('Codex has the plugin');
  await run('connect', 'codex');
  expect(read('.codex/config.toml')).toContain('"--toolsets", "core,knowledge"');
});

test('it says so when there is no client or no project', async () => {
  const { user, run } = machineWith();
  await expect(run('connect')).rejects.toThrow('No client was found');
  expect((await run('connect', '--agents-md', '--root', user)).stderr).toContain('is not a project');
  expect((await run('connect', 'claude-desktop', '--scope', 'project', '--root', folderWith())).stderr).toContain(
    'has no settings',
  );
});
