import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { openSqliteStore } from '../../adapters/sqlite/store.ts';
import { startLocalDeployment } from '../../cli/local-deployment.ts';
import { prepareGate } from '../../cli/platform/gate.ts';
import { readRanking } from '../../cli/settings.ts';
import { operationNamed } from '../../contracts/operations/registry.ts';
import { useSettings } from '../../services/summarizer/testing/settings.ts';
import { folderWith, git, repositoryWith, writeFiles } from '../../tests/testing/folders.ts';
import { fileSummaryId } from '../summaries/summaries.ts';

const root = repositoryWith({
  'refund.ts': 'export function run() {}\n',
  'a.ts': 'export function refundOrder() {}\n',
  'b.ts': 'export function refundOrder() {}\n',
});
const home = folderWith();
const deployment = await startLocalDeployment({ home, watch: 'off' });
afterAll(deployment.close);
const find = (query, weights, session) =>
  deployment.call('query_codebase', { query }, { folder: root, ranking: { weights }, ...session });
const paths = async (...args) => (await find(...args)).hits.map(({ path }) => path);

test('a weight changes the order', async () => {
  expect(await paths('refunds')).toEqual(['refund.ts', 'a.ts', 'b.ts']);
  expect(await paths('refunds', { file_name: 0, symbol_name: 3 })).toEqual(['a.ts', 'b.ts', 'refund.ts']);
});

test('weights come from the environment or the config file, and a mistake is named', async () => {
  const setting = async (env) => {
    useSettings(env);
    return readRanking();
  };
  const CODEATLAS_CONFIG = join(folderWith({ 'c.yaml': 'ranking:\n  recency: 0.3\n' }), 'c.yaml');
  expect(await setting({})).toBeUndefined();
  expect(await setting({ CODEATLAS_CONFIG })).toEqual({ weights: { recency: 0.3 }, isFromEnvironment: false });
  expect(await setting({ CODEATLAS_CONFIG, CODEATLAS_RANKING: 'text=2, folder=.5' })).toEqual({
    weights: { text: 2, folder: 0.5 },
    isFromEnvironment: true,
  });
  for (const CODEATLAS_RANKING of ['text=9', 'txet=1', 'text', 'text=-1', 'text=0,5']) {
    await expect(setting({ CODEATLAS_RANKING })).rejects.toThrow('CODEATLAS_RANKING: takes weights from 0 to 3');
  }
});

test("a repository's weights come after the environment's, and before the config file's", async () => {
  writeFiles(root, { 'codeatlas.yaml': 'ranking:\n  file_name: 0\n  symbol_name: 3\n' });
  onTestFinished(() => rmSync(join(root, 'codeatlas.yaml')));
  const first = async (isFromEnvironment) =>
    (await paths('refunds', undefined, { ranking: { weights: { file_name: 3 }, isFromEnvironment } }))[0];
  expect([await first(false), await first(true)]).toEqual(['a.ts', 'refund.ts']);
});

test("a server's weights reach the callers of its gate", async () => {
  useSettings({ CODEATLAS_RANKING: 'file_name=0,symbol_name=3' });
  const store = await openSqliteStore(home);
  const server = await startLocalDeployment({ home, watch: 'off' });
  const token = 'a-token-for-this-test';
  const gate = (await prepareGate({ token: [token] }))({ store, call: server.call });
  onTestFinished(() =>
    gate
      .close()
      .then(server.close)
      .then(() => store.close()),
  );
  expect((await gate.call('query_codebase', { query: 'refunds' }, { token, folder: root })).hits[0].path).toBe('a.ts');
});

test('recency counts once the history is at hand, and a search never waits for it', async () => {
  writeFiles(root, { 'a.ts': 'export function refundOrder() {} \n', 'b.ts': 'export function refundOrder() {} \n' });
  git(root, 'commit', '-qm', 'both', '--date=2020-01-01T00:00:00Z', '--amend', '-a');
  writeFiles(root, { 'b.ts': 'export function refundOrder() {}\n' });
  git(root, 'commit', '-qam', 'later', '--date=2022-01-01T00:00:00Z');
  const early = await find('order', { recency: 1 });
  expect(early).toMatchObject({
    hits: [{ path: 'a.ts' }, { path: 'b.ts' }],
    notes: [expect.stringContaining('Recency is not counted')],
  });
  const server = { patienceMilliseconds: 25_000 };
  await vi.waitFor(async () => expect(await paths('order', { recency: 1 }, server)).toEqual(['b.ts', 'a.ts']), 90_000);
  expect(await paths('order')).toEqual(['a.ts', 'b.ts']);
});

test("a summary finds what the code's words do not, marked as a model's", async () => {
  expect(await paths('money back')).toEqual([]);
  const store = await openSqliteStore(home);
  onTestFinished(() => store.close());
  const [repository] = await store.repositories();
  const [file] = await store.read(repository.id, (graph) => graph.files(['b.ts']));
  const summary = { text: 'Orders.', symbols: [['refundOrder', 'Gives the money back.']], model: 'toy', at: '' };
  await store.records.update('file_summary', fileSummaryId(repository, file), () => summary);
  await store.records.update('summary_revision', repository.identity, () => ({ revision: 1 }));

  expect(operationNamed('query_codebase').render(await find('money back'))).toContain(
    '1. b.ts:1 Function refundOrder [no word matches; a model suggests it]\n' +
      '   export function refundOrder()\n   [model] Gives the money back.',
  );
  expect(await paths('money back', { summary: 0 })).toEqual([]);
  const access = { grants: [[{ repo: '*', level: 'metadata' }]], denies: [] };
  expect(await paths('money back', {}, { access })).toEqual([]);
});
