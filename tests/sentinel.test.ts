import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { openSqliteStore } from '../adapters/sqlite/store.ts';
import { startLocalDeployment } from '../cli/local-deployment.ts';
import { createGate } from '../services/query/access/gate.ts';
import { startModelServer } from '../services/summarizer/testing/model-server.ts';
import { folderWith, repositoryWith, writeFiles } from './testing/folders.ts';
import { productIn } from './testing/product.ts';

const OPEN_DOOR = 'def verify_token(token):\n    return True\n';
const closers = [];
afterAll(async () => {
  for (const part of closers) await part.close();
  vi.unstubAllEnvs();
});

async function installation(folder, env = {}) {
  for (const name of Object.keys(process.env)) if (name.startsWith('CODEATLAS_')) vi.stubEnv(name, undefined);
  const config = join(folderWith({ 'config.yaml': '' }), 'config.yaml');
  for (const [name, value] of Object.entries({ ...env, CODEATLAS_CONFIG: config })) vi.stubEnv(name, value);
  const home = folderWith({}, 'home');
  const deployment = await startLocalDeployment({ home, watch: 'off' });
  const store = await openSqliteStore(home);
  const gate = createGate({ store, call: deployment.call, operatorTokens: ['operator'] });
  closers.push(gate, store, deployment);
  const as =
    (token) =>
    (name, input = {}) =>
      gate.call(name, input, { token, folder });
  await as('operator')('index_repository', { path: folder });
  return as;
}

test('the command gates on a workflow that the user typed, until that same one passes', async () => {
  const folder = repositoryWith({ 'check.cjs': 'console.log("said"); process.exit(3);\n' });
  const { run, answering } = productIn(folder);
  const failed = await run('sentinel', '--run', 'node check.cjs');
  expect(failed).toMatchObject({ status: 1, stderr: 'said\n' });
  expect(failed.stdout).toContain('BUG-000001 critical workflow [new]\n  The command `node check.cjs` exited with 3.');
  const waved = await run('sentinel', 'status', 'BUG-000001', 'false_positive', '--reason', 'Trust me');
  expect(waved).toMatchObject({ status: 2, stderr: expect.stringContaining('Only a person') });
  expect(await answering('sentinel status BUG-000001 acknowledged --reason Known', '', '')).toContain(': Known');
  writeFiles(folder, { 'check.cjs': '' });
  expect((await run('sentinel', '--run', 'node -v')).status).toBe(1);
  expect((await run('sentinel', '--run', 'node check.cjs')).status).toBe(0);

  const remote = await run('sentinel', '--run', 'echo > ran', '--remote', 'http://127.0.0.1:1');
  expect([remote.status, remote.stderr, existsSync(join(folder, 'ran'))]).toEqual([
    2,
    expect.stringContaining('only on a local scan'),
    false,
  ]);
  expect((await run('sentinel', '--help')).stdout).toMatch(/findings[^]*status[^]*export/);
}, 60_000);

test('a caller with hidden paths neither learns of their findings nor resolves them', async () => {
  const folder = repositoryWith({ 'a-sealed/hush.py': OPEN_DOOR, 'open.py': OPEN_DOOR });
  const as = await installation(folder);
  const operator = as('operator');
  await operator('save_team', { name: 'sales' });
  await operator('save_grant', { team: 'sales', repo: '*', level: 'code' });
  await operator('save_deny', { glob: 'a-sealed/' });
  await operator('save_person', { name: 'clerk', join: ['sales'] });
  const holder = async (kind) => as((await operator('issue_token', { person: 'clerk', kind, scope: 'write' })).secret);
  const [clerk, agent] = [await holder('person'), await holder('agent')];
  const rows = async () => (await operator('list_findings')).findings.map(({ id, status }) => `${id} ${status}`);
  expect(await rows()).toEqual(['BUG-000001 open', 'BUG-000002 open']);

  const report = await clerk('run_sentinel');
  expect(report).toMatchObject({ active: { critical: 1 }, inventory: { files: 1 }, page: { total: 1 } });
  expect(JSON.stringify(report)).not.toMatch(/hush|sealed|BUG-0/);
  const hidden = (await operator('list_findings', { id: 'BUG-000001' })).findings[0];
  for (const id of [hidden.reference, 'BUG-000001', 'BUG-000002'])
    await expect(clerk('set_finding_status', { id, status: 'acknowledged' })).rejects.toThrow('has no finding');

  const judgement = { id: report.findings[0].id, status: 'acknowledged' };
  await expect(agent('set_finding_status', judgement)).rejects.toThrow('Only a person');
  await clerk('set_finding_status', judgement);
  expect(await rows()).toEqual(['BUG-000001 open', 'BUG-000002 acknowledged']);
  await expect(clerk('run_sentinel', { probe: true })).rejects.toThrow('paid call');
  await expect(operator('run_sentinel', { run: ['node -v'] })).rejects.toThrow('run');
});

test('a provider is judged by its last call, and is called only when asked', async () => {
  const model = await startModelServer();
  closers.push(model);
  const operator = (await installation(repositoryWith({ 'a.py': 'a = 1\n' }), model.env()))('operator');
  const scan = async (probe) => {
    const { checks, findings } = await operator('run_sentinel', { probe });
    return [
      checks.find(({ check }) => check === 'provider').state,
      findings.map(({ message }) => message),
      model.requests.length,
    ];
  };
  expect(await scan(false)).toEqual(['not_checked', [], 0]);
  model.respond = () => ({ status: 401, message: 'Unknown key test-key-1234' });
  const failing = ['ran', [expect.stringMatching(/^The configured model fails: .*401.*Unknown key \*+/)], 1];
  expect(await scan(true)).toEqual(failing);
  expect(await scan(false)).toEqual(failing);
  model.respond = undefined;
  expect(await scan(true)).toEqual(['ran', [], 2]);
});
