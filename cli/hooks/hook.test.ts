import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { folderWith, repositoryWith, SHOP, writeFiles } from '../../tests/testing/folders.ts';
import { productIn } from '../../tests/testing/product.ts';
import { machineWith } from '../connect/testing/machine.ts';
import { contextFor } from './context.ts';

const RENAMED = { 'src/price.ts': SHOP['src/price.ts'].replace('addTax', 'addVat') };

async function indexedShop() {
  const { run } = machineWith();
  const cwd = repositoryWith(SHOP);
  await run('index', cwd);
  const at = (event, more = {}) => contextFor(event, { cwd, session_id: 'a', ...more }, {}, Date.now() + 50_000);
  return { cwd, at, run: (...words) => run(...words, '--root', cwd) };
}

test('a start tells of the parts and of the goal', async () => {
  const { at, run } = await indexedShop();
  await run('intent', 'Rename addTax to addVat');
  expect(await at('start')).toMatch(/query_codebase.*shop @ \w+ on main, fresh.*perhaps of an earlier task/s);
  expect(await at('start', { source: 'compact' })).toMatch(/The goal of this work, .*"Rename addTax to addVat"/);
});

test('it indexes nothing unasked, and is silent outside a project', async () => {
  const { run } = machineWith();
  const at = (event, cwd) => contextFor(event, { cwd }, {}, Date.now() + 50_000);
  const cwd = repositoryWith(SHOP);
  expect(await at('start', cwd)).toContain('The first call builds the graph');
  expect(await at('edit', cwd)).toBeUndefined();
  expect(await at('start', folderWith())).toBeUndefined();
  await run('hook', 'git', '--root', cwd);
  expect((await run('repos')).stdout).toContain('No repository is indexed');
});

test('a broken caller is told once in a session, and again when it breaks anew', async () => {
  const { cwd, at, run } = await indexedShop();
  expect(await at('edit')).toBeUndefined();
  writeFiles(cwd, RENAMED);
  expect(await at('edit')).toMatch(/Callers left behind.*src\/cart\.ts:5 Cart\.total .*addTax/s);
  expect(await at('edit')).toBeUndefined();
  expect(await at('edit', { session_id: 'b' })).toContain('src/cart.ts');
  writeFiles(cwd, SHOP);
  expect(await at('edit')).toBeUndefined();
  writeFiles(cwd, RENAMED);
  expect(await at('edit')).toContain('src/cart.ts');
  expect((await run('alignments')).stdout).toContain('No checks yet');
});

test('a stop tells of work that misses its goal, once', async () => {
  const { cwd, at, run } = await indexedShop();
  await run('intent', 'Rename addTax to addVat');
  expect(await at('stop')).toBeUndefined();
  writeFiles(cwd, RENAMED);
  expect(await at('stop')).toMatch(/PARTIAL: .*left behind.*src\/cart\.ts/s);
  expect(await at('stop')).toBeUndefined();
  writeFiles(cwd, { 'src/cart.ts': SHOP['src/cart.ts'].replaceAll('addTax', 'addVat') });
  expect(await at('stop')).toBeUndefined();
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
    [['nonsense'], '{}', {}, 'Allowed choices'],
    [['start'], 'not JSON', {}, "must be an agent's event"],
    [['start'], '{}', { CODEATLAS_AGENT_HOOKS: 'all' }, 'expected start, edit, stop or off'],
  ])('%j with %j and %j exits with 0', (words, input, env, cause) => {
    expect(hook(words, input, env)).toMatchObject({ status: 0, stdout: '', stderr: expect.stringContaining(cause) });
  });
});
