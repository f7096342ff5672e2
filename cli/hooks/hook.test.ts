import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { folderWith, git, repositoryWith, SHOP, writeFiles } from '../../tests/testing/folders.ts';
import { productIn } from '../../tests/testing/product.ts';
import { machineWith } from '../connect/testing/machine.ts';
import { startLocalDeployment } from '../local-deployment.ts';
import { contextFor } from './context.ts';
import { workplaceAround } from './workplace.ts';

const RENAMED = { 'src/price.ts': SHOP['src/price.ts'].replace('addTax', 'addVat') };

const PATH = process.env.PATH;

test('through a task, the agent is told of the parts, the goal, broken callers and the verdict', async () => {
  const [{ home }, cwd] = [machineWith(), repositoryWith(SHOP)];
  const { call, close } = await startLocalDeployment({ home, watch: 'off' });
  onTestFinished(close);
  const ask = (name, input) => call(name, input, { folder: cwd });
  const workplace = { home, root: cwd, isReady: true, ask };
  const at = (event, more = {}) => contextFor(event, workplace, { session_id: 'a', ...more }, Date.now() + 50_000);
  await ask('declare_intent', { goal: 'Rename addTax to addVat' });
  expect(await at('start')).toMatch(/query_codebase.*shop @ \w+ on main, fresh.*perhaps of an earlier task/s);
  expect(await at('start', { source: 'compact' })).toMatch(/The goal of this work, .*"Rename addTax to addVat"/);
  expect(await at('stop')).toBeUndefined();

  writeFiles(cwd, RENAMED);
  expect(await at('edit')).toMatch(/Callers left behind.*src\/cart\.ts:5 Cart\.total .*addTax/s);
  expect(await at('edit')).toBeUndefined();
  expect(await at('edit', { session_id: 'b' })).toContain('src/cart.ts');
  expect(await at('stop')).toMatch(/PARTIAL: .*left behind.*src\/cart\.ts/s);
  expect(await at('stop')).toBeUndefined();

  writeFiles(cwd, { 'src/cart.ts': SHOP['src/cart.ts'].replaceAll('addTax', 'addVat') });
  expect([await at('edit'), await at('stop')]).toEqual([undefined, undefined]);
  writeFiles(cwd, { 'src/cart.ts': SHOP['src/cart.ts'] });
  expect(await at('edit')).toContain('src/cart.ts');
  expect((await ask('list_alignment_checks', {})).checks).toEqual([]);
});

test('it indexes nothing unasked, and is silent outside a project', async () => {
  const [{ run, ask }, cwd] = [machineWith(), repositoryWith(SHOP)];
  const workplace = await workplaceAround({ root: cwd }, 0);
  expect(await contextFor('start', workplace)).toContain('The first call builds the graph');
  expect(await contextFor('edit', workplace)).toBeUndefined();
  expect(await workplaceAround({ root: folderWith() }, 0)).toBeUndefined();
  await run('hook', 'git', '--root', cwd);
  expect((await ask('list_repos', {})).repositories).toEqual([]);
});

test('a commit in a worktree updates its graph', async () => {
  const [{ run, ask }, worktree] = [machineWith(), join(folderWith(), 'topic')];
  vi.stubEnv('PATH', PATH);
  git(repositoryWith({ 'README.md': '' }), 'worktree', 'add', '-q', worktree);
  await ask('index_repository', {}, worktree);
  await run('connect', '--git-hooks', '--root', worktree);
  git(worktree, 'commit', '-q', '--allow-empty', '-m', 'More');
  const repositories = [{ revision: git(worktree, 'rev-parse', 'HEAD').trim() }];
  const isUpdated = async () => expect(await ask('list_repos', {})).toMatchObject({ repositories });
  await vi.waitFor(isUpdated, { timeout: 50_000, interval: 700 });
});

describe('the command', () => {
  const cwd = repositoryWith(SHOP);
  const product = productIn(cwd);
  const hook = (words, input, env = {}) => {
    const { command, args } = product.mcpCommand();
    return spawnSync(command, [args[0], 'hook', ...words], {
      input,
      encoding: 'utf8',
      env: { ...product.env, ...env },
    });
  };

  test("it answers in each client's form, and only for the hooks that are on", async () => {
    await product.output('index');
    writeFiles(cwd, RENAMED);
    const [event, on] = [JSON.stringify({ cwd }), { CODEATLAS_AGENT_HOOKS: 'edit,stop' }];
    expect(hook(['edit'], event).stdout).toBe('');
    expect(JSON.parse(hook(['edit'], event, on).stdout)).toEqual({
      hookSpecificOutput: { hookEventName: 'PostToolUse', additionalContext: expect.stringContaining('src/cart.ts') },
    });
    expect(hook(['stop'], JSON.stringify({ cwd, stop_hook_active: true }), on).stdout).toBe('');
    expect(JSON.parse(hook(['stop', '--client', 'codex'], event, on).stdout)).toEqual({
      systemMessage: expect.stringContaining('src/cart.ts'),
    });
  });

  test.each([
    [['nonsense'], '{}', 'Allowed choices'],
    [['start'], 'not JSON', "must be an agent's event"],
  ])('%j with %j exits with 0', (words, input, cause) => {
    expect(hook(words, input)).toMatchObject({ status: 0, stdout: '', stderr: expect.stringContaining(cause) });
  });
});
