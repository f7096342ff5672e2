import { join } from 'node:path';
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { openSqliteStore } from '../../../adapters/sqlite/store.ts';
import { startLocalDeployment } from '../../../cli/local-deployment.ts';
import { MODEL_SETTINGS } from '../../../cli/platform/service-settings.ts';
import { readSettings } from '../../../cli/settings.ts';
import { operationNamed } from '../../../contracts/operations/registry.ts';
import { folderWith, repositoryWith, writeFiles } from '../../../tests/testing/folders.ts';
import { startSummarizer } from '../service.ts';
import { useSettings } from '../testing/settings.ts';
import { startEmbeddingServer, vectorOf } from './testing/embedding-server.ts';

const functionOf = (name, value = 1) => `export function ${name}() {\n  return ${value};\n}\n`;
const FILES = {
  'src/price.ts': functionOf('addTax') + functionOf('round'),
  'src/send.ts': functionOf('sendMail'),
  'src/count.py': 'def count_stock():\n    total = 1\n    return total\n',
  'hidden/keys.ts': functionOf('openVault'),
  'src/empty.ts': '',
  'data.json': '{"tax": 1}',
};

const server = await startEmbeddingServer();
afterAll(server.close);
beforeEach(server.reset);
const sent = () => server.requests.splice(0).flatMap(({ input }) => input);

async function shop({ root = repositoryWith(FILES), home = folderWith(), env = server.env } = {}) {
  useSettings(env);
  const deployment = await startLocalDeployment({ home, watch: 'off' });
  onTestFinished(deployment.close);
  async function json(name, input = {}, session = {}) {
    const output = await deployment.call(name, input, { folder: root, ...session });
    expect(operationNamed(name).output.parse(output)).toEqual(output);
    return output;
  }
  async function embed(input) {
    const { id } = (await json('embed_repository', input)).job;
    const ended = async () => {
      const { job } = await json('get_job', { id });
      expect(job.ended_at).toBeDefined();
      return job;
    };
    return vi.waitFor(ended, { timeout: 30_000, interval: 10 });
  }
  const find = (query, input, session) => json('query_codebase', { query, ...input }, session);
  const text = async (query) => operationNamed('query_codebase').render(await find(query));
  return { root, home, bus: deployment.bus, json, embed, find, text };
}

test('vectors find what words cannot, and the answer says so', async () => {
  const { json, embed, find, text } = await shop();
  expect(await find('levy')).toMatchObject({ hits: [], semantic: undefined });
  expect(server.requests).toEqual([]);
  expect(await embed()).toMatchObject({ state: 'done', spent: { calls: 1, tokens: 9 } });
  server.reset();

  expect((await text('levy')).split('\n').slice(1, 3)).toEqual([
    'Ranked by words, and in 5 of 5 files by meaning too (openai:toy).',
    '1. src/price.ts:1-3 Function addTax [no word matches; a model suggests it]',
  ]);
  const [hit] = (await find('send a letter', { explain: true })).hits;
  expect([hit.id, hit.model_only, hit.reasons[0]]).toEqual([
    'src/send.ts::sendMail',
    undefined,
    'a model finds it near in meaning',
  ]);
  expect((await find('round')).hits[0].id).toBe('src/price.ts::round');
  for (const filter of [{ language: 'python' }, { path: 'hidden' }, { kind: 'Class' }]) {
    expect((await find('levy', filter)).hits.map(({ path }) => path)).not.toContain('src/price.ts');
  }
  expect(sent()).toEqual(['levy', 'send a letter', 'round']);
  await json('save_project', { name: 'all', repos: [(await json('get_status')).repository.name] });
  expect((await find('levy', { project: 'all' })).semantic).toMatchObject({ files: 5, embedded_files: 5 });
  await find('letter', {}, { ranking: { weights: { semantic: 0 } } });
  expect(sent()).toEqual([]);
});

test('an edit pays for the passages that changed, and a revert for none', async () => {
  const { root, json, embed, find } = await shop();
  await embed();
  writeFiles(root, { 'src/price.ts': `\n\n${functionOf('addTax')}${functionOf('round', 2)}` });
  const stale = await find('levy');
  expect(stale.semantic).toMatchObject({ files: 5, embedded_files: 4 });
  expect(stale.hits.map(({ path }) => path)).not.toContain('src/price.ts');
  expect(await json('embed_repository', { estimate: true })).toMatchObject({ files: 1, estimate: { passages: 1 } });
  server.reset();
  await embed();
  expect(sent()).toEqual([expect.stringContaining('return 2')]);
  expect((await find('levy')).hits[0]).toMatchObject({ id: 'src/price.ts::addTax', start: 3 });

  writeFiles(root, FILES);
  expect((await find('levy')).semantic.embedded_files).toBe(5);
  await embed();
  expect(sent()).toEqual([]);
  await embed({ redo: true });
  expect(sent()).toHaveLength(9);
});

test('nothing is sent without a provider, or from a repository that is kept from models', async () => {
  const first = await shop();
  await first.embed();
  server.reset();
  const { root, home } = first;
  for (const [env, refusal] of [
    [{ OPENAI_API_KEY: 'key', OPENAI_BASE_URL: server.url }, 'No embedding provider is named'],
    [{ ...server.env, CODEATLAS_MODEL_EXCLUDED_REPOS: '*' }, 'is kept from models'],
  ]) {
    const { embed, find } = await shop({ root, home, env });
    await expect(embed()).rejects.toThrow(refusal);
    expect(await find('levy')).toMatchObject({ hits: [], semantic: undefined });
  }
  const other = await shop({ root, home, env: { ...server.env, CODEATLAS_EMBEDDING_MODEL: 'other' } });
  expect(await other.text('tax')).toContain('in 0 of 5 files by meaning too (openai:other). `codeatlas embed` adds');
  expect(server.requests).toEqual([]);
});

test('no vector counts of a file that the caller may not read', async () => {
  const { json, embed, find } = await shop();
  await embed();
  const as = (level, denies = []) => ({ access: { grants: [[{ repo: '*', level }]], denies } });
  const denied = as('code', [{ repo: '*', glob: 'hidden/' }]);
  expect((await find('treasure')).hits[0].id).toBe('hidden/keys.ts::openVault');
  const answer = await find('treasure', {}, denied);
  expect(JSON.stringify(answer)).not.toMatch(/hidden|Vault/);
  expect(answer.semantic).toMatchObject({ files: 4, embedded_files: 4 });
  expect(await find('treasure', {}, as('metadata'))).toMatchObject({ hits: [], semantic: undefined });
  await expect(json('embed_repository', {}, denied)).rejects.toMatchObject({ code: 'forbidden' });
});

test('a model that fails leaves a search with its words, visibly', async () => {
  const env = { ...server.env, CODEATLAS_EMBEDDING_API_KEY: 'key-1234', OPENAI_API_KEY: 'not-for-this-server' };
  const { embed, text } = await shop({ env });
  await embed();
  expect(server.requests[0].headers.authorization).toBe('Bearer key-1234');
  for (const [answer, said] of [
    [{ status: 401, message: 'Unknown key key-1234.' }, 'toy answered 401 Unknown key ********.'],
    [{ status: 429, message: 'Slow down.' }, 'toy answered 429 Slow down.'],
    [{ raw: '{"data": [' }, 'toy gave a reply that is not JSON.'],
    [{ raw: '{"error": {"message": "No route."}}' }, 'toy failed: No route.'],
    [{ raw: '{"data": []}' }, 'toy did not answer with one vector for each text.'],
    [{ raw: '{"data": [{"index": 0, "embedding": [0, 0]}]}' }, 'toy did not answer with one vector for each text.'],
    [
      { raw: '{"data": [{"index": 0, "embedding": [1, 0]}]}' },
      'The model gives 2 dimensions, and the stored vectors have 5',
    ],
  ]) {
    server.reset();
    server.respond = () => answer;
    const [, note, hit] = (await text('add tax')).split('\n');
    expect(note).toContain(`Ranked by words alone, because semantic search failed: ${said}`);
    expect([hit, server.requests.length]).toEqual(['1. src/price.ts:1-3 Function addTax', 1]);
  }
});

test('a server may leave out the index of a vector, as Gemini does for the first', async () => {
  const { embed, find } = await shop({ env: { ...server.env, OPENAI_CUSTOM_HEADERS: 'X-Gateway-Key: private' } });
  server.respond = ({ input }) => {
    const data = input.map((text, index) => ({ index: index || undefined, embedding: vectorOf(text) }));
    return { raw: JSON.stringify({ data }) };
  };
  expect((await embed()).state).toBe('done');
  expect((await find('levy')).hits[0].path).toBe('src/price.ts');
  expect(server.requests[0].headers).not.toHaveProperty('x-gateway-key');
});

test('a job retries what was free, fits a small server, and keeps what it has paid for', async () => {
  const many = Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`f${n}.ts`, functionOf(`run${n}`)]));
  const root = repositoryWith({ ...many, 'guide.md': 'Long text. '.repeat(50) });
  const env = { ...server.env, CODEATLAS_MODEL_CONCURRENCY: '1', CODEATLAS_MODEL_TIMEOUT_SECONDS: '1' };
  const { embed, find } = await shop({ root, env });
  expect((await embed({ max_tokens: 10 })).error).toContain("The job's cap of 10 tokens");
  expect(server.requests).toEqual([]);

  const answers = [{ status: 429, headers: { 'retry-after': '0' } }, {}, new Promise(() => {})];
  server.respond = () => answers.shift();
  expect(await embed()).toMatchObject({ state: 'failed', error: 'toy did not answer within 1 seconds.' });
  expect(server.requests.map(({ input }) => input.length)).toEqual([32, 32, 9]);
  const paid = server.requests[1].input;
  expect((await find('run')).semantic).toMatchObject({ files: 21, embedded_files: 16 });

  server.reset();
  server.respond = ({ input }) => (input.length > 4 || input.some((each) => each.length > 300) ? { status: 400 } : {});
  expect((await embed()).state).toBe('done');
  expect(sent().filter((each) => paid.includes(each))).toEqual([]);
  expect((await find('run')).semantic.embedded_files).toBe(21);
});

test('a summarizer that follows indexing embeds each generation unasked', async () => {
  const { root, home, bus, find } = await shop();
  const store = await openSqliteStore(home);
  const deaf = Object.create(bus, { serve: { value: async () => ({ close() {} }) } });
  const settings = () => readSettings(MODEL_SETTINGS, {});
  const follower = await startSummarizer({ bus: deaf, store, settings, followsIndexing: true });
  onTestFinished(() => follower.close().then(() => store.close()));
  const finds = (id) => vi.waitFor(async () => expect((await find('levy')).hits[0].id).toBe(id), 90_000);
  await finds('src/price.ts::addTax');
  writeFiles(root, { 'src/price.ts': functionOf('taxOf') });
  await finds('src/price.ts::taxOf');
});

test('a local model needs its library, and a search never downloads', async () => {
  const runtime = folderWith();
  const env = { CODEATLAS_EMBEDDING_PROVIDER: 'local', CODEATLAS_EMBEDDING_RUNTIME: runtime };
  const first = await shop({ env });
  await expect(first.embed()).rejects.toThrow('npm install --prefix FOLDER @huggingface/transformers');

  const loads = [];
  vi.stubGlobal('toyPipeline', async (_task, model, { local_files_only }) => {
    loads.push([model, local_files_only]);
    return async (text) => ({ data: Float32Array.from(vectorOf(text)) });
  });
  writeFiles(join(runtime, 'node_modules'), {
    '@huggingface/transformers/index.js': 'exports.pipeline = toyPipeline;',
  });
  expect((await first.embed()).state).toBe('done');
  const second = await shop({ root: first.root, home: first.home, env });
  expect((await second.find('inventory')).hits[0].id).toBe('src/count.py::count_stock');
  expect(loads).toEqual([
    ['Xenova/all-MiniLM-L6-v2', false],
    ['Xenova/all-MiniLM-L6-v2', true],
  ]);
});
