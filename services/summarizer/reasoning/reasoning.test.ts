import { afterAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startLocalDeployment } from '../../../cli/local-deployment.ts';
import { operationNamed } from '../../../contracts/operations/registry.ts';
import { folderWith, repositoryWith, writeFiles } from '../../../tests/testing/folders.ts';
import { startModelServer } from '../testing/model-server.ts';
import { useSettings } from '../testing/settings.ts';

const PRICE = `/** Adds the sales tax to a net price. */
export function addTax(net: number) {
  return round(net * 1.2);
}

function round(cents: number) {
  return Math.round(cents);
}
`;
const FILES = {
  'README.md': '# Shop\n\nSells teapots.\n',
  'src/price.ts': PRICE,
  'src/cart.ts': "import { addTax } from './price.ts';\n\nexport function total() {\n  return addTax(10);\n}\n",
  'src/mail.ts': '// @memory:feature:Receipts\nexport function sendReceipt() {}\n\nexport function printReceipt() {}\n',
  'src/vault/margin.ts':
    "import { addTax } from '../price.ts';\n\nexport function secretMargin() {\n  return addTax(77);\n}\n",
};
const QUESTION = { question: 'How is sales tax added?' };
const TAX = { description: 'add sales tax to a price' };
const PERSON = { actor: { kind: 'person', name: 'owner' } };
const seeing = (level, ...globs) => ({
  access: { grants: [[{ repo: '*', level }]], denies: globs.map((glob) => ({ repo: '*', glob })) },
});
const token = (id) => ({ credential: { id, scope: 'read', teams: [] } });

const server = await startModelServer();
afterAll(server.close);
beforeEach(server.reset);
const replyWith = (reply) => void (server.respond = () => ({ reply }));
/** The number under which a prompt shows a symbol. */
const numberOf = ({ material }, name) =>
  Number(new RegExp(`^\\[(\\d+)\\] \\S+ \\w+ ${name}\\b`, 'm').exec(material)[1]);

async function shop(env = server.env(), root = repositoryWith(FILES)) {
  useSettings(env);
  const deployment = await startLocalDeployment({ home: folderWith(), watch: 'off' });
  onTestFinished(deployment.close);
  async function json(name, input, session) {
    const output = await deployment.call(name, input, { folder: root, ...session });
    expect(operationNamed(name).output.parse(output)).toEqual(output);
    return output;
  }
  const text = async (name, input, session) => operationNamed(name).render(await json(name, input, session));
  await json('index_repository', { path: root });
  return { root, json, text };
}

describe('ask_codebase', () => {
  test('gives the evidence without a provider, and says so', async () => {
    const { json, text } = await shop({});
    const answer = await text('ask_codebase', QUESTION);
    expect(answer).toMatch(/No provider is named.*\nThis is the evidence, not an answer/);
    expect(answer).toContain(`Evidence:
src/price.ts:2-4 Function addTax -- Adds the sales tax to a net price.
  called by total (src/cart.ts:4), secretMargin (src/vault/margin.ts:4)
  calls round (src/price.ts:3)
  2| export function addTax(net: number) {
  3|   return round(net * 1.2);`);

    const uses = await json('ask_codebase', { question: 'Who calls addTax or addVat?' });
    expect(uses.evidence.map(({ name, found_by }) => `${name} ${found_by}`)).toEqual([
      'addTax named',
      'total caller',
      'secretMargin caller',
    ]);
    expect(uses.notes).toEqual(['No file or definition is named addVat.']);
    expect(await text('ask_codebase', { question: 'What does this project do?' })).toContain('3| Sells teapots.');
    expect(await json('ask_codebase', { question: 'How are drones steered?' })).toMatchObject({
      evidence: [],
      unknown_words: ['drones', 'steered'],
    });
    expect(await text('ask_codebase', { ...QUESTION, lens: 'tldr' })).not.toContain('2|');
    expect(await text('ask_codebase', { ...QUESTION, lens: 'student' })).toContain("needs a model's answer");
  });

  test('shows only the claims whose citations hold', async () => {
    const { json, text } = await shop();
    server.respond = (request) => {
      const tax = numberOf(request, 'addTax');
      const claims = [
        { text: '`addTax` in src/price.ts:99 multiplies by 1.2 [1].', evidence: [tax, tax, 99] },
        { text: 'One sentence', evidence: [tax] },
        { text: 'It cites nothing.', evidence: [] },
        { text: 'It cites what was not shown.', evidence: [99, 0, -1, 1.5] },
        { text: 'It is simple. Then applyDiscount runs.', evidence: [tax] },
        { text: 'It calls `truncate`.', evidence: [tax] },
        { text: 'It is real, and not in what it cites: sendReceipt.', evidence: [tax] },
      ];
      return { reply: { claims } };
    };
    const citations = [{ id: 'src/price.ts::addTax', path: 'src/price.ts', start: 2, end: 4 }];
    expect((await json('ask_codebase', QUESTION)).answer).toEqual({
      source: 'model',
      claims: [{ text: '`addTax` in src/price.ts multiplies by 1.2.', citations }],
      withheld: 6,
    });
    expect(await text('ask_codebase', QUESTION)).toContain('Answer, written by a model (claude-haiku-4-5)');
    expect(server.requests).toHaveLength(1);
    await json('ask_codebase', { ...QUESTION, lens: 'schoolchild' });
    expect(server.requests[1].system).toContain('child of twelve');
  });

  test('keeps the evidence through every failure, and caches none', async () => {
    const { json } = await shop({ ...server.env('openai'), CODEATLAS_MODEL_TIMEOUT_SECONDS: '1' });
    for (const [fault, answer] of [
      ['rate_limited', { status: 429, headers: { 'retry-after': '30' } }],
      ['refused', { stop: 'refused' }],
      ['truncated', { stop: 'truncated' }],
      ['malformed', { text: 'Sure!' }],
      ['malformed', { reply: { claims: 'none' } }],
      ['malformed', { reply: { claims: [{ text: 'Trust me.', evidence: [] }] } }],
      ['timeout', new Promise(() => {})],
    ]) {
      server.respond = () => answer;
      const asked = await json('ask_codebase', QUESTION);
      expect([asked.model.state, asked.model.fault, asked.answer]).toEqual(['failed', fault, undefined]);
      expect(asked.evidence[0].name).toBe('addTax');
    }
    replyWith({ claims: [] });
    expect((await json('ask_codebase', QUESTION)).notes).toEqual([
      'A model (local-model) found no answer in the evidence.',
    ]);
  });

  test('answers within the patience of a caller, and hands over a late reply or failure', async () => {
    const { json } = await shop();
    for (const [late, state] of [
      [{ stop: 'refused' }, 'failed'],
      [{ reply: { claims: [] } }, 'used'],
    ]) {
      server.reset();
      let release;
      server.respond = () => new Promise((resolve) => (release = resolve));
      const first = await json('ask_codebase', QUESTION, { patienceMilliseconds: 50 });
      expect([first.model.state, first.evidence[0].name]).toEqual(['pending', 'addTax']);
      await vi.waitUntil(() => release, { timeout: 20_000 });
      release(late);
      expect((await json('ask_codebase', QUESTION)).model.state).toBe(state);
      expect(server.requests).toHaveLength(1);
    }
  });

  test('fits a small context', async () => {
    const body = '  price = price + tax; // add the sales tax to the price, é\n'.repeat(40);
    const many = Array.from({ length: 12 }, (_, n) => [
      `src/tax${n}.ts`,
      `export function salesTax${n}(price, tax) {\n${body}}\n`,
    ]);
    const env = { ...server.env(), CODEATLAS_MODEL_CONTEXT_TOKENS: '2048' };
    const { json } = await shop(env, repositoryWith(Object.fromEntries(many)));
    await json('ask_codebase', QUESTION);
    await json('discover_feature', TAX);
    expect(server.requests).toHaveLength(2);
    for (const { material } of server.requests) expect(material).toContain('\n[3] ');
  });
});

test('prompts hold only what the caller may see, and nothing at the level metadata or after an opt-out', async () => {
  const { root, json, text } = await shop();
  const calls = [
    ['ask_codebase', QUESTION],
    ['discover_feature', TAX],
    ['reword', { lens: 'student', texts: ['It adds tax.'] }],
  ];
  const all = (session) => Promise.all(calls.map(([name, input]) => text(name, input, session)));
  const prompts = () => server.requests.splice(0).map(({ material }) => material);
  expect([await all(), prompts()].map((texts) => texts.filter((each) => each.includes('secretMargin')).length)).toEqual(
    [2, 2],
  );
  const narrowed = [...(await all({ ...seeing('code', 'src/vault/'), ...token('a') })), ...prompts()];
  expect(narrowed).toHaveLength(6);
  expect(narrowed.join()).not.toMatch(/margin|vault/i);

  for (const each of await all(seeing('metadata'))) {
    expect(each).toContain('as metadata, so nothing is sent');
    expect(each).not.toMatch(/1\.2|net price/);
  }
  writeFiles(root, { 'codeatlas.yaml': 'models: off\n' });
  for (const each of await all()) expect(each).toContain('kept from models');
  expect(prompts()).toEqual([]);

  const { proposal } = await json('discover_feature', TAX);
  const hidden = { ...PERSON, ...seeing('code', 'src/vault/') };
  await expect(json('confirm_feature', { proposal, name: 'Tax' }, hidden)).rejects.toThrow('There is no proposal');
});

describe('discover_feature', () => {
  const rolesIn = ({ members }) => members.map(({ role, name, source }) => `${role} ${name} ${source}`);

  test('works out each verdict without a model, and records nothing', async () => {
    const { json } = await shop({});
    const found = await json('discover_feature', TAX);
    expect(found.verdict).toBe('new');
    expect(rolesIn(found).sort()).toEqual([
      'core addTax graph',
      'entry secretMargin graph',
      'entry total graph',
      'support round graph',
    ]);
    expect(found.connections.map(({ edge }) => `${edge.path}:${edge.lines}`).sort()).toEqual([
      'src/cart.ts:4',
      'src/price.ts:3',
      'src/vault/margin.ts:4',
    ]);
    const verdictOn = async (description) => (await json('discover_feature', { description })).verdict;
    expect(await verdictOn('send a receipt')).toBe('already_covered');
    expect(await verdictOn('receipts')).toBe('partial_overlap');
    for (const absent of ['steer a drone', 'refund the sales tax', 'send a text message']) {
      expect(await verdictOn(absent)).toBe('not_found');
    }
    await expect(verdictOn('the code')).rejects.toThrow('no word to hunt for');
    expect((await json('list_features', {})).revision).toBe('r0');
  });

  test('lets a model add what holds, marked, and never change the verdict', async () => {
    const { json, text } = await shop();
    server.respond = (request) => {
      const [tax, total, round] = ['addTax', 'total', 'round'].map((name) => numberOf(request, name));
      const steps = [
        { text: '`total` calls `addTax`.', evidence: [total] },
        { text: 'Then saveOrder runs.', evidence: [tax] },
      ];
      const connections = [
        [total, round],
        [total, tax],
        [tax, 99],
      ].map(([from, to]) => ({ from, to, how: 'both use cents' }));
      return { reply: { belong: [99], steps, connections, name: 'Sales tax' } };
    };
    const found = await json('discover_feature', TAX);
    expect(found).toMatchObject({
      verdict: 'new',
      name: { text: 'Sales tax', source: 'model' },
      how_it_works: { claims: [{ text: '`total` calls `addTax`.' }], withheld: 1 },
    });
    const shown = await text('discover_feature', TAX);
    expect(shown.match(/^\[model\].*/gm)).toEqual(['[model] total -> round: both use cents']);
    expect(shown).toContain('doubts that it does this');

    server.respond = () => ({ stop: 'truncated' });
    const failed = await json('discover_feature', { description: 'add tax to a net price' });
    expect([failed.model.fault, rolesIn(failed)]).toEqual(['truncated', rolesIn(found)]);
    expect((await json('discover_feature', { description: 'steer a drone' })).model.state).toBe('not_asked');
  });

  test('marks the members that a model adds, and saves them on confirmation', async () => {
    const callers = ['a', 'b', 'c', 'd'].map((name) => `export function ${name}() {\n  return addTax(1);\n}\n`);
    const files = { 'src/price.ts': PRICE, 'src/uses.ts': `import { addTax } from './price.ts';\n${callers.join('')}` };
    const { json, text } = await shop(server.env(), repositoryWith(files));
    server.respond = (request) => ({
      reply: { belong: [1, numberOf(request, 'd'), 99], steps: [], connections: [], name: 'payBill' },
    });
    const found = await json('discover_feature', TAX);
    expect([rolesIn(found).filter((each) => each.endsWith('model')), found.name.source]).toEqual([
      ['entry d model'],
      'derived',
    ]);
    expect(await text('discover_feature', TAX)).toContain('entry [by a model] src/uses.ts:11-13');
    const saved = await json('confirm_feature', { proposal: found.proposal, name: 'Tax' }, PERSON);
    expect(saved.members).toContain('src/uses.ts::d');
  });

  test('is confirmed by a person, unless its members moved on', async () => {
    const { root, json } = await shop({});
    const { proposal } = await json('discover_feature', TAX);
    const confirm = (input, session = PERSON) => json('confirm_feature', { proposal, name: 'Tax', ...input }, session);
    await expect(confirm({}, {})).rejects.toThrow('Only a person');
    await expect(confirm({ name: 'receipts' })).rejects.toThrow('feature:receipts has that name already');
    await expect(confirm({ without: ['src/mail.ts'] })).rejects.toThrow('not the id of a member');
    writeFiles(root, { 'src/price.ts': PRICE.replace('1.2', '1.25') });
    await expect(confirm()).rejects.toThrow('src/price.ts::addTax has changed');
    writeFiles(root, {
      'src/price.ts': PRICE.replaceAll('round(', 'fix(').replace('return fix(net', 'return round(net'),
    });
    await expect(confirm()).rejects.toThrow('src/price.ts::round is gone');

    writeFiles(root, { 'src/price.ts': `export const other = 1;\n\n${PRICE}` });
    const margin = 'src/vault/margin.ts::secretMargin';
    await json('save_features', { revision: 'r0', groups: [{ name: 'Margins', members: [margin] }] });
    await expect(confirm()).rejects.toThrow('has joined feature:margins');
    expect((await confirm({ without: [margin] })).members).toEqual([
      'src/cart.ts::total',
      'src/price.ts::addTax',
      'src/price.ts::round',
    ]);
    expect(await json('discover_feature', TAX)).toMatchObject({
      verdict: 'already_covered',
      features: [{ id: 'feature:tax', source: 'person', relation: 'covers' }],
    });
    await expect(confirm({ name: 'Again', without: [margin] })).rejects.toThrow('has joined feature:tax');
  });
});

describe('reword', () => {
  const ORIGINAL = 'It calls addTax. See src/price.ts.';
  const INPUT = { lens: 'schoolchild', texts: [ORIGINAL] };

  test('uses a reply only if it has the same identifiers', async () => {
    const { json } = await shop();
    for (const text of [
      'It asks addTax.',
      'It asks addTaxes in src/price.ts.',
      'addTax and payBill in src/price.ts.',
      ' ',
    ]) {
      replyWith({ text });
      expect((await json('reword', INPUT)).rewordings).toMatchObject([
        { text: ORIGINAL, source: 'original', model: { state: 'failed' } },
      ]);
    }
    server.respond = ({ material }) => ({ reply: { text: material.includes('addTax') ? 'Lost.' : '* One\nTwo' } });
    expect((await json('reword', { lens: 'bullets', texts: [ORIGINAL, 'One and two.'] })).rewordings).toMatchObject([
      { text: '- It calls addTax.\n- See src/price.ts.', source: 'rule' },
      { text: '- One\n- Two', source: 'model' },
    ]);
  });

  test('caches for each caller apart', async () => {
    const { json } = await shop();
    replyWith({ text: 'It asks `addTax`, in src/price.ts.' });
    const cached = [];
    for (const id of ['a', 'a', 'b']) cached.push((await json('reword', INPUT, token(id))).rewordings[0].model.cached);
    expect([cached, server.requests.length]).toEqual([[undefined, true, undefined], 2]);
  });

  test('stops sending once the provider is down', async () => {
    const { json } = await shop({ ...server.env(), CODEATLAS_MODEL_CONCURRENCY: '1' });
    server.respond = () => ({ status: 401 });
    const { rewordings } = await json('reword', { lens: 'student', texts: ['One.', 'Two.', 'Three.'] });
    expect(rewordings.map(({ text, model }) => `${text} ${model.state}`)).toEqual([
      'One. failed',
      'Two. failed',
      'Three. failed',
    ]);
    expect(server.requests).toHaveLength(1);
  });

  test('keeps the text of a repository that opted out from the model, whichever is named', async () => {
    const { json } = await shop();
    const source =
      '// Directors get their bonus before everybody else does.\nexport function payBonus() {}\nexport function addTax() {}\n';
    await json('index_repository', {
      path: folderWith({ 'codeatlas.yaml': 'models: off\n', 'pay.ts': source }, 'payroll'),
    });
    replyWith({ text: 'It uses addTax.' });
    const texts = [
      'It runs payBonus.',
      'Directors get their bonus before everybody else does.',
      'See pay.ts:2.',
      'It calls addTax.',
    ];
    const { rewordings } = await json('reword', { lens: 'student', texts });
    expect(rewordings.map(({ model }) => model.state)).toEqual(['not_asked', 'not_asked', 'not_asked', 'used']);
    expect(server.requests).toHaveLength(1);
  });
});
