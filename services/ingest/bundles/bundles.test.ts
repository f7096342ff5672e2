import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { writeBundle } from '../../../cli/bundles/export.ts';
import { sendBundle } from '../../../cli/bundles/import.ts';
import { startLocalDeployment } from '../../../cli/local-deployment.ts';
import { operationNamed } from '../../../contracts/operations/registry.ts';
import { folderWith } from '../../../tests/testing/folders.ts';
import { seeing } from '../../query/organisation/testing/organisation.ts';
import { startModelServer } from '../../summarizer/testing/model-server.ts';
import { awaitImport, withinPatience } from './long-imports.ts';

const FILES = {
  'package.json': '{"name":"shop","main":"src/price.ts"}',
  'src/price.ts': `/** Adds the zebra tax. */
export function addTax(net: number, mode = 'giraffe') {
  return net * 1.2 + Number(process.env.LEVY ?? 'okapi'); // walrus rounds this up to the next cent
}
`,
  'src/cart.ts':
    "import { addTax } from './price';\nimport { key } from '../vault/key';\nexport const total = () => addTax(key);\n",
  'vault/key.ts': 'export const key = 7;\n',
};
const TEXT = /zebra|giraffe|okapi|walrus/;
const PERSON = { actor: { kind: 'person', name: 'owner' }, credential: { id: 'own', scope: 'admin', teams: [] } };

const scratch = folderWith({ 'config.yaml': '' });
const shop = folderWith(FILES, 'shop');
const checkout = folderWith(
  Object.fromEntries(Object.entries(FILES).map(([path, text]) => [path, text.replaceAll('\n', '\r\n')])),
  'mine',
);
let model, here, there, bare, whole;

function face(deployment) {
  const ask = (name, input, session = PERSON) => deployment.call(name, input, session);
  const text = async (name, input, session) => operationNamed(name).render(await ask(name, input, session));
  return { ...deployment, ask, text, take: (file, wish = {}) => sendBundle(ask, file, wish) };
}

async function exported(name, wish, session) {
  // Small pages, so that the cursor is put to work.
  const ask = (operation, input) => here.ask(operation, { ...input, budget: 1000 }, session);
  return (await writeBundle(ask, { repo: 'shop', ...wish }, join(scratch, name), true)).file;
}

const unpacked = (file) => gunzipSync(readFileSync(file)).toString();
const saved = (bytes) => (writeFileSync(join(scratch, 'other'), bytes), join(scratch, 'other'));

/** Another bundle, with a checksum that fits. */
function rewritten(file, change) {
  const rows = unpacked(file).trimEnd().split('\n').slice(0, -1).map(JSON.parse);
  change(rows);
  const body = rows.map((row) => `${JSON.stringify(row)}\n`).join('');
  const end = { kind: 'end', sha256: createHash('sha256').update(body).digest('hex') };
  return saved(gzipSync(`${body}${JSON.stringify(end)}\n`));
}

async function summarize({ ask }, repo) {
  const { job } = await ask('summarize', { repo });
  await vi.waitUntil(async () => (await ask('get_job', { id: job.id })).job.ended_at, 120_000);
}

beforeAll(async () => {
  model = await startModelServer();
  for (const [name, value] of Object.entries({ ...model.env(), CODEATLAS_CONFIG: join(scratch, 'config.yaml') }))
    vi.stubEnv(name, value);
  [here, there] = await Promise.all(
    ['here', 'there'].map(async (name) =>
      face(await startLocalDeployment({ home: join(scratch, name), watch: 'off' })),
    ),
  );
  await here.ask('index_repository', { path: shop });
  await summarize(here, 'shop');
  await here.ask('add_annotation', { repo: 'shop', target: 'addTax', text: 'Mind the rounding.' });
  await here.ask('add_annotation', { repo: 'shop', target: 'vault/key.ts', text: 'Rotate it.' });
  const { decision } = await here.ask('propose_decision', {
    repo: 'shop',
    title: 'Tax once',
    behaviour: 'Tax is added once.',
    governs: ['addTax'],
  });
  await here.ask('approve_decision', { repo: 'shop', id: decision.id, version: 1 });
  bare = await exported('bare', {});
  whole = await exported('whole', { source: true, records: true });
  model.reset();
});
afterAll(async () => {
  await Promise.all([here, there, model].map((part) => part?.close()));
  vi.unstubAllEnvs();
});

test('source and records go only when asked, and only what the exporter may see', async () => {
  expect(unpacked(bare)).not.toMatch(TEXT);
  expect(unpacked(bare)).not.toMatch(/rounding|Tax once|owner/);
  expect(unpacked(whole)).toMatch(/walrus[^]*rounding[^]*Tax once/);
  expect(unpacked(await exported('records', { records: true }))).not.toMatch(TEXT);

  const narrow = await exported(
    'narrow',
    { source: true, records: true },
    seeing({ shop: 'code' }, { shop: 'vault/' }),
  );
  expect(unpacked(narrow)).not.toMatch(/vault\/key\.ts|Rotate/);
  expect((await there.take(narrow, { check: true })).holds.files).toBe(3);
  const names = seeing({ shop: 'metadata' });
  expect(unpacked(await exported('names', {}, names))).not.toContain('summary');
  await expect(exported('refused', { source: true }, names)).rejects.toThrow('needs the level code');
  expect(existsSync(join(scratch, 'refused'))).toBe(false);
});

test('an imported graph is the same graph, says what it is, and cost no parsing and no model call', async () => {
  const request = vi.spyOn(there.bus, 'request');
  expect(await there.take(bare)).toMatchObject({ outcome: 'imported', name: 'shop' });
  expect(new Set(request.mock.calls.map(([subject]) => subject))).toEqual(new Set(['ingest.operation']));
  request.mockRestore();
  const graphOf = ({ text }) => text('export_graph', { repo: 'shop', budget: 100_000 });
  expect(await graphOf(there)).toBe(await graphOf(here));

  const summary = await there.text('get_file_summary', { repo: 'shop', path: 'src/price.ts' });
  expect(summary).toMatch(/^shop .*NOT FRESH: imported from a bundle without source/);
  expect(summary).toContain('What addTax does.');
  expect(await there.text('query_codebase', { repo: 'shop', query: 'add tax' })).toContain('addTax');
  await expect(there.ask('search_text', { repo: 'shop', pattern: 'net' })).rejects.toThrow('Could not tell');
  expect(await there.text('get_suggestions', { repo: 'shop' })).toContain('source, which the imported bundle lacks');
  const hiding = seeing({ shop: 'code' }, { shop: 'vault/' });
  expect(await there.text('export_graph', { repo: 'shop', budget: 100_000 }, hiding)).not.toContain('vault');

  await expect(there.take(whole)).rejects.toThrow('--replace');
  expect((await there.take(whole, { replace: true })).outcome).toBe('replaced');
  expect(await there.text('get_source', { repo: 'shop', path: 'src/price.ts' })).toContain('walrus');
  expect(await there.text('query_codebase', { repo: 'shop', query: 'walrus' })).toContain('addTax');
  expect(await there.text('get_decisions', { repo: 'shop' })).not.toContain('Tax once');
  expect(model.requests).toEqual([]);
});

test('a checkout takes the summaries, pays nothing again, and gets decisions as proposals', async () => {
  await there.ask('index_repository', { path: checkout });
  const report = await there.take(whole, { into: 'mine', records: true });
  expect(report).toMatchObject({ outcome: 'adopted', matching_files: 4, taken: { notes: 2, decisions: 1 } });
  expect(await there.text('get_file_summary', { repo: 'mine', path: 'src/price.ts' })).toMatch(/\(imported\)/);
  await summarize(there, 'mine');
  expect(model.requests).toEqual([]);
  const { decisions } = await there.ask('get_decisions', { repo: 'mine', status: 'proposed' });
  expect(decisions).toMatchObject([{ status: 'proposed' }]);
  expect((await there.take(whole, { into: 'mine', records: true })).taken).toMatchObject({ notes: 0, decisions: 0 });
});

test('it replaces no live graph and no summary of its own, and goes into no other repository', async () => {
  await expect(here.take(bare, { replace: true })).rejects.toThrow('never replaces a live graph');
  const altered = rewritten(bare, (rows) => rows.forEach((row) => row.summary && (row.summary.text = 'Planted.')));
  expect((await here.take(altered, { into: 'shop' })).taken.summaries).toBe(0);
  await here.take(altered, { name: 'copy' });
  expect(await here.text('get_file_summary', { repo: 'shop', path: 'src/price.ts' })).not.toContain('Planted');
  await here.ask('index_repository', { path: folderWith({ 'a.py': 'a = 1\n' }, 'stranger') });
  await expect(here.take(bare, { into: 'stranger' })).rejects.toThrow('has only 0 of its 4 files');
});

test('a bundle of the first format still opens', async () => {
  // Never write this file anew: users hold bundles like it.
  const sample = join(import.meta.dirname, 'testing/version-1.codeatlas');
  expect(await there.take(sample, { name: 'first', records: true })).toMatchObject({
    holds: { files: 3, records: 3 },
    taken: { notes: 1, decisions: 1, groups: 1 },
  });
  const text = (name, input) => there.text(name, { repo: 'first', ...input });
  expect(await text('who_calls', { function: 'addTax' })).toContain('src/cart.ts:2');
  expect(await text('get_source', { path: 'src/price.ts' })).toContain('net * 1.2');
  expect(await text('get_file_summary', { path: 'src/price.ts' })).toContain('(imported)] The summary 07736f.');
  expect(await text('list_annotations', { target: 'addTax' })).toContain('Mind the rounding.');
  expect(await text('get_decisions', { status: 'proposed' })).toContain('Tax once');
});

const fileRow = (rows) => rows.find(({ path }) => path === 'src/price.ts');
const linksRow = (rows) => rows.find(({ kind, path }) => kind === 'links' && path === 'src/price.ts');
test.each([
  ['cut short', () => saved(readFileSync(whole).subarray(0, -20))],
  ['cut short', () => saved(gzipSync(unpacked(whole).replace(/.*\n$/, '')))],
  ['checksum does not match', () => saved(gzipSync(unpacked(whole).replace('rounding', 'Rounding')))],
  ['follows its end', () => saved(gzipSync(`${unpacked(whole)}{}\n`))],
  ['not a Codeatlas bundle', () => saved(gzipSync('{"kind":"node"}\n'))],
  ['a line has more than', () => saved(gzipSync(Buffer.alloc(33 * 2 ** 20, 32)))],
  ['more than 300000 files', () => rewritten(whole, ([header]) => (header.files = 300_001))],
  ['format version 2', () => rewritten(whole, ([header]) => (header.version = 2))],
  ['does not match its checksum', () => rewritten(whole, (rows) => (fileRow(rows).text += ' '))],
  ['no path in a repository', () => rewritten(whole, (rows) => (fileRow(rows).path = '../price.ts'))],
  ['lies nowhere', () => rewritten(whole, (rows) => (fileRow(rows).symbols[0].parent = 'addTax'))],
  ['malformed edge', () => rewritten(whole, (rows) => (linksRow(rows).edges[0].detail = '{}'))],
  ['does not fit the format', () => rewritten(whole, (rows) => rows.push({ kind: 'token' }))],
])('a file is refused, and changes nothing: %s', async (cause, make) => {
  const state = async () => [await there.store.repositories(), await there.store.generations()];
  const before = await state();
  const file = make();
  for (const wish of [{ name: 'new' }, { replace: true }]) await expect(there.take(file, wish)).rejects.toThrow(cause);
  expect(await state()).toEqual(before);
});

test('pieces are put together, and none stays behind', async () => {
  const bytes = readFileSync(bare);
  const send = (start, end, more) =>
    there.ask('import_bundle', { data: bytes.toString('base64', start, end), ...more });
  const { upload } = await send(0, 100, { more: true });
  await send(100, 200, { more: true, upload });
  expect((await send(200, bytes.length, { upload, check: true })).outcome).toBe('checked');
  expect(await there.store.records.list('bundle_piece')).toEqual([]);
  await expect(send(0, 1, { upload })).rejects.toThrow('upload is unknown');
});

test('an import that outlasts its call tells its end to a later one', async () => {
  const { records } = there.store;
  const ends = [];
  const start = () => withinPatience(records, new Promise((...both) => ends.push(both)), 1);
  const [done, failed] = [await start(), await start()];
  ends[0][0]({ outcome: 'imported' });
  ends[1][1](new Error('The disk is full.'));
  expect(await there.ask('import_bundle', done)).toEqual({ outcome: 'imported' });
  await expect(awaitImport(records, failed.running)).rejects.toThrow('The disk is full.');
});

test('an import that never got its graph is named, and can be repeated', async () => {
  await there.take(bare, { name: 'cut' });
  const cut = (await there.store.repositories()).find(({ name }) => name === 'cut');
  await there.store.removeRepository(cut.id);
  await there.store.saveRepository(cut);
  const question = { function: 'addTax', repo: 'cut' };
  await expect(there.ask('who_calls', question)).rejects.toThrow('damaged or unfinished. Import its bundle again.');
  await there.take(bare, { name: 'cut' });
  expect(await there.text('who_calls', question)).toContain('src/cart.ts');
  await expect(there.take(bare, { name: 'cut' })).rejects.toThrow('was imported before');
});
