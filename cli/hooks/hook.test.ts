import { join } from 'node:path';
import { Readable } from 'node:stream';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { folderWith, git, repositoryWith, SHOP, writeFiles } from '../../tests/testing/folders.ts';
import { productIn } from '../../tests/testing/product.ts';
import { machineWith } from '../connect/testing/machine.ts';
import * as deployments from '../local-deployment.ts';
import { LIMIT_SECONDS } from './hook.ts';

const RENAMED = { 'src/price.ts': SHOP['src/price.ts'].replace('addTax', 'addVat') };
const PATH = process.env.PATH;

afterEach(() => vi.restoreAllMocks());

/** The hooks of one agent, on one deployment and with all the time that they need. */
async function agentIn(cwd, hooks) {
  const { home, run } = machineWith();
  vi.stubEnv('CODEATLAS_AGENT_HOOKS', hooks);
  const local = await deployments.startLocalDeployment({ home, watch: 'off' });
  onTestFinished(local.close);
  vi.spyOn(deployments, 'startLocalDeployment').mockResolvedValue({ ...local, close: async () => {} });
  for (const event of Object.keys(LIMIT_SECONDS)) vi.spyOn(LIMIT_SECONDS, event, 'get').mockReturnValue(1000);

  async function replyTo(event, more = {}, input = JSON.stringify({ cwd, session_id: 'a', ...more })) {
    vi.spyOn(process, 'stdin', 'get').mockReturnValue(Readable.from([Buffer.from(input)]));
    const { stdout } = await run('hook', event);
    return stdout ? JSON.parse(stdout) : undefined;
  }
  return { run, replyTo, ask: (name, input) => local.call(name, input, { folder: cwd }) };
}

const context = (hookEventName, pattern) => ({
  hookSpecificOutput: { hookEventName, additionalContext: expect.stringMatching(pattern) },
});

test('through a task, the agent is told of the parts, the goal, broken callers and the verdict', async () => {
  const cwd = repositoryWith(SHOP);
  const { ask, replyTo } = await agentIn(cwd, 'start,edit,stop');
  await ask('declare_intent', { goal: 'Rename addTax to addVat' });
  expect(await replyTo('start')).toEqual(
    context('SessionStart', /query_codebase.*shop @ \w+ on main, fresh.*perhaps of an earlier task/s),
  );
  expect(await replyTo('start', { source: 'compact' })).toEqual(
    context('SessionStart', /The goal of this work, .*"Rename addTax to addVat"/),
  );

  writeFiles(cwd, RENAMED);
  const broken = context('PostToolUse', /Callers left behind.*src\/cart\.ts:5 Cart\.total .*addTax/s);
  expect(await replyTo('edit')).toEqual(broken);
  expect(await replyTo('edit')).toBeUndefined();
  expect(await replyTo('edit', { session_id: 'b' })).toEqual(broken);

  // Any other key would keep the agent from stopping.
  const verdict = /PARTIAL: .*left behind.*src\/cart\.ts/s;
  expect(await replyTo('stop')).toEqual({ systemMessage: expect.stringMatching(verdict) });
  expect(await replyTo('prompt', { session_id: 'b' })).toBeUndefined();
  expect(await replyTo('prompt')).toEqual(context('UserPromptSubmit', verdict));
  expect([await replyTo('stop'), await replyTo('prompt')]).toEqual([undefined, undefined]);

  writeFiles(cwd, { 'src/cart.ts': SHOP['src/cart.ts'].replaceAll('addTax', 'addVat') });
  expect([await replyTo('edit'), await replyTo('stop')]).toEqual([undefined, undefined]);
  writeFiles(cwd, { 'src/cart.ts': SHOP['src/cart.ts'] });
  expect(await replyTo('edit')).toEqual(broken);
  expect((await ask('list_alignment_checks', {})).checks).toEqual([]);

  vi.stubEnv('CODEATLAS_AGENT_HOOKS', undefined);
  expect(await replyTo('edit', { session_id: 'c' })).toBeUndefined();
});

test('it indexes nothing unasked, says once that it could not check, and is silent outside a project', async () => {
  const cwd = repositoryWith({ 'README.md': '' });
  const { ask, replyTo, run } = await agentIn(cwd, 'start');
  expect(await replyTo('start')).toEqual(context('SessionStart', /The first call builds the graph/));
  await expect(replyTo('start', {}, 'not JSON')).rejects.toThrow("must be an agent's event");
  await expect(replyTo('edit', {}, Buffer.alloc(64 * 2 ** 20 + 1))).rejects.toThrow('larger than 64 MB');

  vi.stubEnv('CODEATLAS_AGENT_HOOKS', 'edit,stop');
  expect(await replyTo('edit')).toBeUndefined();
  expect(await replyTo('stop')).toEqual({ systemMessage: expect.stringMatching(/did not check the work: .*no graph/) });
  expect(await replyTo('stop')).toBeUndefined();
  expect(await replyTo('stop', { cwd: folderWith(), session_id: 'b' })).toBeUndefined();
  vi.stubEnv('CODEATLAS_REMOTE', 'http://127.0.0.1:1');
  vi.stubEnv('CODEATLAS_TOKEN', 'a-token-of-enough-length');
  expect((await replyTo('stop')).systemMessage).toContain('did not check the work: Cannot reach');
  await run('hook', 'git', '--root', cwd);
  expect((await ask('list_repos', {})).repositories).toEqual([]);
});

test('a commit in a worktree updates its graph', async () => {
  const worktree = join(folderWith(), 'topic');
  git(repositoryWith({ 'README.md': '' }), 'worktree', 'add', '-q', worktree);
  const { ask, run } = await agentIn(worktree);
  vi.stubEnv('PATH', PATH);
  await ask('index_repository', {});
  await run('connect', '--git-hooks', '--root', worktree);
  git(worktree, 'commit', '-q', '--allow-empty', '-m', 'More');
  const repositories = [{ revision: git(worktree, 'rev-parse', 'HEAD').trim() }];
  const isUpdated = async () => expect(await ask('list_repos', {})).toMatchObject({ repositories });
  await vi.waitFor(isUpdated, { timeout: 100_000, interval: 500 });
});

test('the built command exits with 0 even when it fails', async () => {
  expect(await productIn(folderWith()).run('hook', 'nonsense')).toEqual({
    status: 0,
    stdout: '',
    stderr: expect.stringContaining('Allowed choices'),
  });
});
