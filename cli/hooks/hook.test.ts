import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { folderWith, git, repositoryWith, SHOP, writeFiles } from '../../tests/testing/folders.ts';
import { productIn } from '../../tests/testing/product.ts';
import { machineWith } from '../connect/testing/machine.ts';
import { contextFor } from './context.ts';

const RENAMED = { 'src/price.ts': SHOP['src/price.ts'].replace('addTax', 'addVat') };

const PATH = process.env.PATH;
const at = (event, cwd, more = {}) => contextFor(event, { cwd, session_id: 'a', ...more }, {}, Date.now() + 50_000);

test('through a task, the agent is told of the parts, the goal, broken callers and the verdict', async () => {
  const [{ ask }, cwd] = [machineWith(), repositoryWith(SHOP)];
  await ask('declare_intent', { goal: 'Rename addTax to addVat' }, cwd);
  expect(await at('start', cwd)).toMatch(/query_codebase.*shop @ \w+ on main, fresh.*perhaps of an earlier task/s);
  expect(await at('start', cwd, { source: 'compact' })).toMatch(/The goal of this work, .*"Rename addTax to addVat"/);
  expect(await at('stop', cwd)).toBeUndefined();

  writeFiles(cwd, RENAMED);
  expect(await at('edit', cwd)).toMatch(/Callers left behind.*src\/cart\.ts:5 Cart\.total .*addTax/s);
  expect(await at('edit', cwd)).toBeUndefined();
  expect(await at('edit', cwd, { session_id: 'b' })).toContain('src/cart.ts');
  expect(await at('stop', cwd)).toMatch(/PARTIAL: .*left behind.*src\/cart\.ts/s);
  expect(await at('stop', cwd)).toBeUndefined();

  writeFiles(cwd, { 'src/cart.ts': SHOP['src/cart.ts'].replaceAll('addTax', 'addVat') });
  expect([await at('edit', cwd), await at('stop', cwd)]).toEqual([undefined, undefined]);
  writeFiles(cwd, { 'src/cart.ts': SHOP['src/cart.ts'] });
  expect(await at('edit', cwd)).toContain('src/cart.ts');
  expect((await ask('list_alignment_checks', {}, cwd)).checks).toEqual([]);
});

test('it indexes nothing unasked, and is silent outside a project', async () => {
  const [{ run, ask }, cwd] = [machineWith(), repositoryWith(SHOP)];
  expect(await at('start', cwd)).toContain('The first call builds the graph');
  expect(await at('edit', cwd)).toBeUndefined();
  expect(await at('start', folderWith())).toBeUndefined();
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
