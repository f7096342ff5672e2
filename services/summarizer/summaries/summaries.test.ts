import { basename, join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { startGitServer } from '../../../adapters/git/testing/server.ts';
import { startLocalDeployment } from '../../../cli/local-deployment.ts';
import { operationNamed } from '../../../contracts/operations/registry.ts';
import { folderWith, git, repositoryWith, writeFiles } from '../../../tests/testing/folders.ts';
import { productIn } from '../../../tests/testing/product.ts';
import { profileOf } from '../models/profile.ts';
import { messagesOf, tokensOf } from '../models/prompt.ts';
import { plausibleReply, startModelServer, subjectOf } from '../testing/model-server.ts';
import { useSettings } from '../testing/settings.ts';
import { FILE_QUESTION, fileMaterial } from './file-prompt.ts';

const FILES = {
  'src/price.ts': 'export function addTax(net: number) {\n  return net * 1.2;\n}\n',
  'src/cart.ts': `import { addTax } from './price.ts';
// @memory:feature:Checkout
// Money is in cents.
export function total() {
  return addTax(10);
}
`,
  'src/mail.ts':
    "import { addTax } from './price.ts';\n// @memory:feature:Receipts\nexport const send = () => addTax(1);\n",
  'src/stock.ts': 'export function count() {\n  return 1;\n}\n',
  'src/blank.ts': '\n\n',
  'src/cart.test.ts': "import { total } from './cart.ts';\ntotal();\n",
};

const server = await startModelServer();
afterAll(server.close);
beforeEach(server.reset);
const about = (path) => (request) => subjectOf(request) === `File: ${path}`;

async function shop({ root = repositoryWith(FILES), home = folderWith(), env } = {}) {
  useSettings({ ...server.env(), CODEATLAS_MODEL_CONCURRENCY: '1', ...env });
  const deployment = await startLocalDeployment({ home, watch: 'off' });
  let closing;
  const close = () => (closing ??= deployment.close());
  onTestFinished(close);
  async function json(name, input = {}, session = {}) {
    const output = await deployment.call(name, input, { folder: root, ...session });
    expect(operationNamed(name).output.parse(output)).toEqual(output);
    return output;
  }
  const text = async (name, input, session) => operationNamed(name).render(await json(name, input, session));
  const ended = async (id) => {
    const { job } = await json('get_job', { id });
    expect(job.ended_at).toBeDefined();
    return job;
  };
  /** Gives the job as it ended, and what it asked about. */
  async function summarize(input) {
    const before = server.requests.length;
    const { job, estimate } = await json('summarize', input);
    const end = await vi.waitFor(() => ended(job.id), { timeout: 30_000, interval: 10 });
    return { ...end, estimate, asked: server.requests.slice(before).map(subjectOf) };
  }
  return { root, home, json, text, summarize, close };
}

test('summarizes the product, most central first, as estimated, and marks it as a model’s', async () => {
  const { summarize, text } = await shop();
  expect(await text('get_file_summary', { path: 'src/price.ts' })).not.toContain('[model');
  expect(await text('summarize', { estimate: true })).toMatch(
    /4 files and \d groups.*\n.*haiku-4-5: 9 calls.*about \$0\.0/,
  );
  expect(server.requests).toEqual([]);

  const { state, asked, spent, progress } = await summarize();
  expect(asked[0]).toBe('File: src/price.ts');
  expect(asked.slice(1, 4).sort()).toEqual(['File: src/cart.ts', 'File: src/mail.ts', 'File: src/stock.ts']);
  expect({ state, spent }).toEqual({ state: 'done', spent: { calls: 9, tokens: 1080, cost: 0.0018 } });
  expect(progress.done).toBe(progress.total);
  expect(server.requests.find(about('src/cart.ts')).material).toContain('feature Checkout. Money is in cents.');
  expect(await text('get_file_summary', { path: 'src/price.ts' })).toMatch(
    /\n\[model claude-haiku-4-5\] The summary \w+\.\n[^]*-- \[model\] What addTax does\./,
  );
  expect(await text('get_file_summary', { path: 'src' })).toMatch(/stock.ts \(3 lines\) -- \[model\] The summary/);
  for (const name of ['list_features', 'get_architecture'])
    expect(await text(name)).toMatch(/model.*The summary \w+\./);
  expect(await text('get_status')).toMatch(/Summaries by claude-haiku-4-5: 4 files, 4 symbols, 5 groups\nJob .*: done/);
});

test('an edit pays for its file and ancestors; a revert and a second worktree pay nothing', async () => {
  const { root, home, summarize, json } = await shop();
  await summarize();
  const whole = (await json('get_status')).summaries;
  expect(await summarize()).toMatchObject({ asked: [], estimate: { calls: 0 } });

  writeFiles(root, { 'src/cart.ts': `${FILES['src/cart.ts']}// More.\n` });
  expect((await json('get_file_summary', { path: 'src/cart.ts' })).file.model_summary).toBeUndefined();
  const { asked, estimate } = await summarize();
  // Checkout holds one function, whose summary came out the same.
  expect(asked.join('\n')).toMatch(
    /^File: src\/cart.ts\nFeature: (?!Checkout|Receipts).*\nName: .*\nKnown features.*$/,
  );
  expect(estimate).toMatchObject({ files: 1, summarized_files: 3, calls: 5 });

  git(root, 'checkout', '-q', '.');
  expect((await json('get_status')).summaries).toMatchObject({ files: whole.files, groups: whole.groups });
  expect((await summarize()).asked).toEqual([]);
  const second = join(folderWith(), 'second');
  git(root, 'worktree', 'add', '-q', second);
  const other = await shop({ root: second, home });
  expect((await other.json('get_status')).summaries).toMatchObject({ files: whole.files, groups: whole.groups });
  expect((await other.summarize()).asked).toEqual([]);
});

test('invented symbols, identifiers and files are dropped', async () => {
  const { summarize, json, text } = await shop();
  server.respond = (request) => {
    if (about('src/price.ts')(request)) {
      const symbols = ['function addTax(net)', 'addFee'].map((name) => ({ name, summary: 'Adds.' }));
      return { reply: { summary: 'Has addTax. Has addFee.', symbols } };
    }
    const features = [
      { name: 'Taxed mail', summary: 'Mails taxes.', files: ['src/price.ts', 'src/mail.ts', 'src/gone.ts'] },
      { name: 'Refunds', summary: 'Refunds.', files: ['src/refund.ts', 'src/cart.ts'] },
      { name: 'checkout', summary: 'Known already.', files: ['src/stock.ts', 'src/cart.ts'] },
    ];
    if (request.schema.properties.features) return { reply: { features } };
    return { reply: { ...plausibleReply(request), checks: ['Try it.', 'Call refundAll().', 'total'] } };
  };
  await summarize();
  expect(await json('get_file_summary', { path: 'src/price.ts' })).toMatchObject({
    file: { model_summary: { text: 'Has addTax.' } },
    symbols: [{ model_summary: { text: 'Adds.' } }],
  });
  expect((await json('list_features')).discovered.features).toEqual([
    { name: 'Taxed mail', text: 'Mails taxes.', paths: ['src/mail.ts', 'src/price.ts'], model: 'claude-haiku-4-5' },
  ]);
  expect(await text('list_features')).toMatch(/\n3 features[^]*Suggested by a model.*\nTaxed mail \(src\/mail/);
  expect(await text('get_feature_trace', { feature: 'Checkout' })).toMatch(/\[by a model\] To confirm it: Try it\.\n/);
});

test('a bad reply fails the job, holds up nothing else, and leaves the last summary', async () => {
  const { root, home, summarize, text } = await shop();
  await summarize();
  const other = await shop({ root, home, env: { CODEATLAS_MODEL: 'other' } });
  expect((await other.summarize()).asked).toEqual([]);
  server.respond = (request) => about('src/price.ts')(request) && { stop: 'refused' };
  expect(await other.summarize({ redo: true })).toMatchObject({
    state: 'failed',
    error: '1 prompt failed. For src/price.ts: other refused to answer.',
  });
  expect(await text('get_file_summary', { path: 'src/price.ts' })).toContain('[model claude-haiku-4-5]');
  expect(await text('get_file_summary', { path: 'src/cart.ts' })).toContain('[model other]');
  expect(await text('get_status')).toContain('other refused to answer');
});

test('a model that only gives bad replies is not paid for every file', async () => {
  const files = Object.fromEntries(Array.from({ length: 9 }, (_, n) => [`m${n}.py`, `x = ${n}\n`]));
  const { summarize } = await shop({ root: repositoryWith(files) });
  server.respond = () => ({ text: 'Sure!' });
  expect(await summarize()).toMatchObject({
    spent: { calls: 5 },
    error: expect.stringContaining('so the job stopped'),
  });
});

test.each([
  ['a 429', {}, 'answered 429'],
  ['the cap on cost', { max_cost: 0.016 }, "The job's cap of $0.0160"],
  ['the cap on tokens, without a price', { max_tokens: 1700 }, "The job's cap of 1700 tokens"],
])('%s stops a job, and the next one pays only for the rest', async (_, caps, cause) => {
  const { summarize } = await shop({ env: caps.max_tokens && server.env('openai') });
  const isLimited = () => !Object.keys(caps).length && server.requests.length > 2;
  server.respond = () => isLimited() && { status: 429, headers: { 'retry-after': '3600' } };
  const first = await summarize(caps);
  expect(first).toMatchObject({ state: 'failed', error: expect.stringContaining(cause) });
  expect(first.spent.calls).toBeGreaterThan(0);
  server.respond = undefined;
  expect(await summarize()).toMatchObject({ state: 'done', spent: { calls: 9 - first.spent.calls } });
});

test('a cap in dollars is refused for a model without a price, and the job that runs is listed', async () => {
  const { json, text, summarize } = await shop({ env: server.env('openai') });
  await expect(summarize({ max_cost: 1 })).rejects.toThrow('The price of local-model is not known');
  expect(server.requests).toEqual([]);
  const { id, repo } = await summarize();
  expect((await json('list_jobs', { repo })).jobs).toMatchObject([{ id, state: 'done', spent: { calls: 9 } }]);
  expect(await text('list_jobs')).toContain(`Job ${id} (${repo}, request,`);
  expect((await json('list_jobs', { state: 'failed' })).jobs).toEqual([]);
});

test('an opt-out also holds in a worktree of another name, and for a folder inside', async () => {
  const main = repositoryWith(FILES);
  const root = join(folderWith(), 'fix');
  git(main, 'worktree', 'add', '-q', root);
  const worktree = await shop({ root, env: { CODEATLAS_MODEL_EXCLUDED_REPOS: basename(main) } });
  await expect(worktree.summarize()).rejects.toThrow('by the setting model_excluded_repos');

  const outer = await shop({
    root: repositoryWith({ ...FILES, 'src/codeatlas.yaml': 'models: off\n', 'a.py': 'a = 1\n' }),
  });
  await expect(outer.summarize()).rejects.toThrow('Exclude that folder');
  expect(server.requests).toEqual([]);
  writeFiles(outer.root, { 'codeatlas.yaml': 'exclude: [src]\n' });
  expect((await outer.summarize()).asked).toContain('File: a.py');
});

test('a service that stops waits for the reply on its way, and the same job goes on', async () => {
  const first = await shop();
  let closing;
  server.respond = () => void (server.requests.length === 2 && (closing = first.close()));
  const { job } = await first.json('summarize');
  await vi.waitFor(() => expect(closing).toBeDefined(), { timeout: 30_000 });
  await closing;
  expect(await (await shop(first)).summarize()).toMatchObject({ id: job.id, state: 'done', spent: { calls: 9 } });
  expect(server.requests).toHaveLength(9);
});

test('a remote opts out, although its own rules leave its codeatlas.yaml out', async () => {
  const host = await startGitServer();
  onTestFinished(() => host.close());
  const rules = { 'codeatlas.yaml': 'include: [src]\nmodels: off\n', '.codeatlasignore': '*.yaml\n' };
  const { json } = await shop();
  const url = host.push(repositoryWith({ ...FILES, ...rules }), 'mall');
  expect((await json('add_repo', { url })).job.state).toBe('done');
  await expect(json('summarize', { repo: 'mall' })).rejects.toThrow('mall is kept from models by its codeatlas.yaml');
});

test('a caller sees only what came from files that it may read', async () => {
  const { summarize, json } = await shop();
  const { id } = await summarize();
  const as = (grant, denies = []) => ({ access: { grants: [[{ repo: 'shop', ...grant }]], denies } });
  const narrow = as({ level: 'code' }, [{ repo: 'shop', glob: 'mail.ts' }]);
  expect((await json('get_status', {}, narrow)).summaries).toMatchObject({ files: 3, groups: 1 });
  expect((await json('get_status', {}, as({ level: 'metadata' }))).summaries).toMatchObject({ files: 0, groups: 0 });
  expect((await json('get_job', { id }, narrow)).job.spent).toBeUndefined();
  await expect(json('get_job', { id }, as({ repo: 'mall', level: 'code' }))).rejects.toThrow('No job has the id');
  await expect(json('summarize', {}, narrow)).rejects.toThrow('takes a token for all of it');
});

test('the built command waits for its job, through each bundled SDK, and refuses without a provider', async () => {
  const root = repositoryWith({ 'a.py': 'def f():\n    return 1\n' });
  const outputs = await Promise.all(
    ['anthropic', 'bedrock', 'openai'].map((name) => productIn(root, { env: server.env(name) }).output('summarize')),
  );
  for (const output of outputs) expect(output).toMatch(/Estimate for .*\nCap: .*\nJob .*: done, 4 of 4, 2 calls/);
  expect(await productIn(root).run('summarize')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('No provider'),
  });
});

test('a file of any size fits the smallest context, with the start of each symbol', () => {
  const profile = profileOf({ provider: 'openai', model: 'small', modelContextTokens: 2048 });
  const bodies = fc.array(fc.array(fc.string({ unit: 'grapheme', maxLength: 300, size: 'max' }), { maxLength: 30 }), {
    maxLength: 12,
  });
  const property = fc.property(bodies, (functions) => {
    const lines = [];
    const nodes = functions.map((body, n) => {
      const start = lines.push(`def f${n}():`);
      return {
        id: `a.py::f${n}`,
        name: `f${n}`,
        type: 'Function',
        parent: 'a.py',
        path: 'a.py',
        start,
        end: lines.push(...body),
      };
    });
    const file = { id: 'a.py', type: 'File', path: 'a.py', start: 1, end: lines.length };
    const { material, symbols } = fileMaterial(profile, 'a.py', lines.join('\n'), [file, ...nodes]);
    expect(tokensOf(messagesOf(FILE_QUESTION, material))).toBeLessThanOrEqual(profile.promptTokens);
    for (const name of symbols) expect(material).toContain(`def ${name}():`);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
