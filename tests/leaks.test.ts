import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { refusalOf } from '../contracts/operation.ts';
import { OPERATIONS } from '../contracts/operations/registry.ts';
import { startEmbeddingServer } from '../services/summarizer/embeddings/testing/embedding-server.ts';
import { plausibleReply, startModelServer } from '../services/summarizer/testing/model-server.ts';
import { inputsOf } from './testing/leaks/inputs.ts';
import { MARK } from './testing/leaks/planted.ts';
import { OPERATOR, startWorld } from './testing/leaks/worlds.ts';
import { steady } from './testing/examples.ts';
import { folderWith, writeFiles } from './testing/folders.ts';

const HIDDEN = new RegExp(MARK, 'i');
const RIGHTS = { agent: { kind: 'agent', scope: 'admin' }, person: { kind: 'person', scope: 'write' } };

let model, embeddings, real, twin;
beforeAll(async () => {
  [model, embeddings] = await Promise.all([startModelServer(), startEmbeddingServer()]);
  // It tells whatever secret it was shown, and is otherwise the same for both worlds.
  model.respond = (request) => ({
    text: JSON.stringify(plausibleReply(request)).replace(
      /\b[\da-f]{6}\b/g,
      HIDDEN.test(request.material) ? MARK : 'plain',
    ),
  });
  for (const name of Object.keys(process.env)) if (name.startsWith('CODEATLAS_')) vi.stubEnv(name, undefined);
  const config = `${folderWith({ 'config.yaml': '' })}/config.yaml`;
  const env = { ...model.env(), ...embeddings.env, CODEATLAS_CONFIG: config, CODEATLAS_ALLOWED_REMOTES: 'file:///' };
  // Every input is tried, and one of them asks for OSV's API.
  vi.stubEnv('CODEATLAS_OSV_URL', 'off');
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  [real, twin] = await Promise.all([startWorld(true), startWorld(false)]);
}, 120_000);
afterAll(async () => {
  await Promise.all([real, twin, model, embeddings].map((part) => part?.close()));
  vi.unstubAllEnvs();
});

/** Where the two cannot be equal, as docs/access.md says. Nothing hidden may show there either. */
const UNEQUAL = [
  // Any commit changes the revision, and with it the serial number of an SBOM.
  /urn:uuid:[\da-f-]{36}/g,
  /\br?([\da-f]{40}|[\da-f]{7,12})\b/g,
  // A model job's id holds that of its checkout, and the twin's lies in another folder.
  /(?<=(?:summaries|embeddings):)[\da-f]{16}/g,
  // With a deny glob, a finding's id is its reference, because gaps between numbers would tell of others.
  /BUG-(?:\d{6}|x[\da-f]{9})/g,
  // The message of a commit that also touches a hidden path is withheld.
  /: Mixed$|,\n *"subject": "Mixed"/gm,
  // So is what a model wrote from one, and how much its job did.
  /^(Summaries by|Job summaries:).*\n|^ "summaries": \{[^]*?^ \}/gm,
  /, \d+ of \d+, \d+ calls?, \d+ tokens.*|,\n *"progress": \{\n *"phase": "model"[^}]*\},\n *"spent": \{[^}]*\}/g,
];

const comparable = (answer) => UNEQUAL.reduce((text, part) => text.replace(part, ''), steady(answer));

/** Fails at the first answer that holds something hidden, or differs from the twin's. */
async function expectNoLeak(operation, holder, inputs, token = real.tokens[holder]) {
  for (const input of inputs) {
    const [answer, expected] = await Promise.all([
      real.ask(token, operation.name, input),
      twin.ask(twin.tokens[holder], operation.name, input),
    ]);
    const call = `${operation.name} ${JSON.stringify(input)}`;
    expect(answer, call).not.toMatch(/^Refused as internal/);
    // An answer may repeat what was asked, and then so does the twin's.
    if (!HIDDEN.test(expected)) expect(answer, call).not.toMatch(HIDDEN);
    expect(comparable(answer), call).toBe(comparable(expected));
  }
}

test.each(OPERATIONS)('$name answers as if nothing hidden existed', { timeout: 120_000 }, async (operation) => {
  const inputs = inputsOf(operation);
  const allowed = Object.keys(RIGHTS).find(
    (holder) => !refusalOf({ ...RIGHTS[holder], is_restricted: true }, operation),
  );
  if (!allowed) {
    for (const token of Object.values(real.tokens)) {
      expect(await real.ask(token, operation.name, inputs[0])).toMatch(/^Refused as forbidden/);
    }
    return;
  }
  // Whatever is kept from the answers to one who sees everything must not reach the others.
  for (const input of operation.scope === 'read' ? inputs.filter((_, index) => index % 20 === 0) : []) {
    await real.ask(OPERATOR, operation.name, input);
  }
  await expectNoLeak(operation, allowed, inputs);
});

test('a listed job of a model does not tell how much it did to one who sees a part', async () => {
  const listing = (token) => real.ask(token, 'list_jobs', { repo: 'shop' });
  expect(await listing(OPERATOR)).toMatch(/\d+ tokens/);
  expect(await listing(real.tokens.agent)).toContain('summaries:');
  expect(await listing(real.tokens.agent)).not.toMatch(/tokens|"progress"/);
});

test('the job of a hidden repository is unknown', async () => {
  const [visible, , hidden] = real.jobs;
  expect(await real.ask(real.tokens.agent, 'get_job', { id: visible })).toContain('done');
  expect(await real.ask(OPERATOR, 'get_job', { id: hidden })).toContain('done');
  await expectNoLeak({ name: 'get_job' }, 'agent', [{ id: hidden }]);
});

test.each([
  ['a hidden repository', 'list_repos', {}],
  ['a denied path', 'who_calls', { repo: 'shop', function: 'addTax' }],
  ['an uncommitted edit of a denied path', 'get_impact', { repo: 'till' }],
  ['a body', 'get_source', { repo: 'kiosk', path: 'src/price.ts' }],
  ['a commit', 'get_history', { repo: 'shop', target: '.' }],
  ['a count', 'query_codebase', { repo: 'shop', query: 'Sums the day', top_k: 1 }],
])('it fails for a token that sees %s', async (_, name, input) => {
  await expectNoLeak({ name }, 'agent', [input]);
  await expect(expectNoLeak({ name }, 'agent', [input], OPERATOR)).rejects.toThrow(name);
});

test('events and past tool calls tell nothing of what is hidden', { timeout: 120_000 }, async () => {
  const [all, seen] = await Promise.all([OPERATOR, real.tokens.person].map(real.watch));
  onTestFinished(() => Promise.all([all.close(), seen.close()]));

  await real.useTool(OPERATOR, 'who_calls', { repo: 'shop', function: 'addTax' });
  await real.useTool(OPERATOR, 'get_file_summary', { repo: 'shop', path: 'sealed/hush-api.ts' });
  await real.operate('add_annotation', { repo: 'hush-vault', target: 'settle', text: MARK });
  await real.operate('add_annotation', { repo: 'kiosk', target: 'src/index.ts::total', text: MARK });
  await real.operate('reindex_repo', { repo: 'hush-vault' });
  await real.operate('save_team', { name: 'hush-team' });
  writeFiles(`${real.root}/hush-safe`, { 'hush-new.ts': 'export const hush = 1;\n' });
  await real.operate('index_repository', { repo: 'hush-safe' });
  await real.operate('index_repository', { repo: 'till', force: true });
  await real.useTool(real.tokens.agent, 'who_calls', { repo: 'shop', function: 'addTax' });

  const changed = (what, repo) => ({ type: 'changed', what, repo });
  const own = { type: 'tool_call', call: expect.objectContaining({ agent: 'clerk', repos: ['shop'] }) };
  const allowed = [own, changed('graph', 'till')];
  const withheld = [
    changed('records', 'hush-vault'),
    changed('records', 'kiosk'),
    changed('jobs', 'hush-vault'),
    changed('graph', 'hush-safe'),
    changed('access'),
    expect.objectContaining({ type: 'progress', repo: 'till' }),
    { type: 'tool_call', call: expect.objectContaining({ tool: 'get_file_summary' }) },
  ];
  await vi.waitFor(() => expect(all.events).toEqual(expect.arrayContaining([...allowed, ...withheld])), 30_000);
  expect(seen.events).toEqual(expect.arrayContaining(allowed));
  for (const event of withheld) expect(seen.events).not.toContainEqual(event);
  expect(seen.events.filter(({ repo }) => !['shop', 'kiosk', 'till'].includes(repo))).toEqual([own]);
  expect(JSON.stringify(seen.events)).not.toMatch(HIDDEN);

  const listed = (token) => real.ask(token, 'list_tool_calls', {});
  expect(await listed(OPERATOR)).toMatch(HIDDEN);
  expect(await listed(real.tokens.person)).toMatch(/^1 recent tool call\n\S+ clerk who_calls on shop/);
  await real.operate('save_deny', { glob: 'src/price.ts' });
  expect(await listed(real.tokens.person)).toMatch(/^0 recent tool calls/);
});
