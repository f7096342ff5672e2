import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { seeing } from '../../query/organisation/testing/organisation.ts';
import { numberOf, withModel } from '../testing/organisation.ts';

const RETRY = (last) => `export async function retryLater(work, attempts) {
  const failures = new Array(attempts);
  for (let attempt = 0; attempt < attempts; attempt++) {
    const outcome = await work().catch((error) => error);
    if (!(outcome instanceof Error)) return outcome;
    failures[attempt] = outcome.message;
  }
  ${last}
}
`;
const server = (...lines) =>
  ["import express from 'express';", 'const app = express();', ...lines, 'app.listen(80);\n'].join('\n');
const proto = (field) =>
  `syntax = "proto3";\npackage shop;\nservice Tax {\n  rpc Rate(Ask) returns (Ask);\n}\nmessage Ask {\n  ${field} = 1; // a = 2;\n}\n`;
const COMMON = ["app.get('/health', function health() {});", "app.get('/users/:id', function user() {});"];

const org = await withModel({
  kit: {
    'package.json': '{\n  "name": "@shop/kit",\n  "version": "2.1.0",\n  "main": "index.ts"\n}',
    'index.ts': 'export function formatPrice() {}\n\nexport function roundCents() {}\n',
  },
  orders: {
    'package.json': {
      name: 'orders',
      private: true,
      dependencies: { '@shop/kit': '^1.4.0', express: '^4.18.0', zod: '^3.1.0' },
    },
    'app.ts': server(
      ...COMMON,
      "app.get('/orders/:id', async function order() { await fetch('http://billing/invoices/7'); });",
      "export const refund = () => fetch('http://billing/refunds', { method: 'POST' });",
      "export const outside = () => fetch('https://api.example.com/refunds');",
    ),
    'price.ts': "import { roundCents } from '@shop/kit';\nexport function formatPrice() {\n  return roundCents();\n}\n",
    'retry.ts': RETRY('throw new Error(failures.join());'),
    'schema.sql':
      'CREATE TABLE order_lines (id int);\nCREATE TABLE notes (id int);\nCREATE TABLE schema_migrations (id int);\n',
    'tax.proto': proto('string country'),
  },
  billing: {
    'package.json': { name: 'billing', private: true, dependencies: { express: '^5.0.0', zod: '3.22.4' } },
    'app.ts': server(
      ...COMMON,
      "app.get('/invoices/:id', async function invoice() { await fetch('http://orders/orders/7'); });",
    ),
    'retry.ts': RETRY('return undefined;'),
    'schema.sql': 'CREATE TABLE notes (id int);\nCREATE TABLE schema_migrations (id int);\n',
    'tax.proto': proto('int32 zone'),
    'tests/fake.ts': server("app.post('/refunds', function fake() {});") + RETRY('return 1;'),
  },
  payroll: {
    'codeatlas.yaml': 'models: off\n',
    'package.json': { name: '@shop/kit-payroll', private: true },
    'pay.ts':
      "import { connect } from 'nats';\nexport async function paySalaries(db) {\n  (await connect()).subscribe('staff.hired');\n  await db.query('UPDATE order_lines SET id = 1');\n}\n",
  },
});
const { model } = org;
const measured = (input, session) => org.json('get_fusion_report', { ask: false, budget: 100_000, ...input }, session);
const titles = ({ facts }) => facts.map(({ title, doubt }) => (doubt ? `${title}?` : title));

describe('the measured report', () => {
  test('holds each kind of fact, and nothing for tests, health checks, third parties or compatible versions', async () => {
    expect(titles(await measured())).toEqual([
      'orders calls 1 endpoint for which billing has no route',
      'billing and orders depend on each other in a cycle',
      'payroll writes to 1 table that orders defines',
      'The copies of tax.proto give one field number different meanings',
      'billing and orders need diverging versions of npm:express',
      'npm:@shop/kit is at 2.1.0, outside what orders asks for',
      'billing and orders each hold a copy of 1 function, 9 lines in all',
      'billing and orders each hold a copy of the contract tax.proto',
      'billing and orders each serve 1 endpoint of the same name',
      'billing and orders each create 1 table of the same name, which would clash in a shared database',
      'billing calls 1 endpoint of orders',
      'orders calls 1 endpoint of billing',
      'payroll uses 1 table of orders',
      'orders imports 1 name of kit',
      'payroll subscribes to 1 topic that nothing is seen to publish?',
      'orders imports from kit, but has its own version of 1 function?',
    ]);
    expect(model.requests).toEqual([]);
  });

  test('gives the lines behind each', async () => {
    const text = await org.text('get_fusion_report', { ask: false, budget: 100_000 });
    for (const line of [
      "POST /refunds (the host billing matches its repository's name): orders//app.ts:6",
      'GET /invoices/{id}: orders//app.ts:5 -> billing//app.ts:5',
      'Ask #1 is int32 zone: billing//tax.proto:7',
      'is 2.1.0: kit//package.json:3',
      'retryLater (9 lines, nearly the same): billing//retry.ts:1, orders//retry.ts:1',
      '@shop/kit.roundCents: orders//price.ts:1, orders//price.ts:3 -> kit//index.ts:3',
    ])
      expect(text).toContain(`\n  ${line}\n`);
  });

  test('takes no call for unserved because its server was not chosen', async () => {
    const report = await measured({ repos: ['billing', 'kit', 'billing'] });
    expect(report.facts).toEqual([]);
    expect(report.notes).toEqual(['Also used, but not chosen (1): orders']);
    await expect(measured({ repos: ['kit'], project: 'any' })).rejects.toThrow('not both');
  });

  test('pages, narrows to a section, and shows one fact', async () => {
    const all = await measured();
    const first = await measured({ budget: 1000 });
    const rest = await measured({ offset: first.page.next_offset });
    expect([...first.facts, ...rest.facts]).toEqual(all.facts);
    expect(titles(await measured({ section: 'integrations' }))).toHaveLength(4);
    expect((await measured({ fact: all.facts[1].id })).facts).toEqual([all.facts[1]]);
    await expect(measured({ fact: 'F-0' })).rejects.toThrow('no fact "F-0"');
  });

  test('says what a token that sees only names cannot tell', async () => {
    const report = await measured({}, seeing({ orders: 'metadata', billing: 'code' }));
    expect(titles(report)).toContain('billing calls 1 endpoint of orders');
    expect(JSON.stringify(report)).not.toMatch(/retryLater|express|payroll|@shop/);
    expect(report.notes).toContain('Could not tell copies and versions where this token sees only names (1): orders');
  });
});

describe("a model's reading", () => {
  const claim = (request, text, ...marks) => ({
    section: 'conflicts',
    text,
    evidence: marks.map((mark) => numberOf(request, mark)),
  });
  const answerWith = (claims) => void (model.respond = (request) => ({ reply: { claims: claims(request) } }));
  const fuse = (input, session) => measured({ ask: true, ...input }, session);
  const refine = (input) => org.json('refine_fusion', { budget: 100_000, ...input });
  const texts = ({ reading }) => reading.insights.map(({ text }) => text);
  let facts;
  beforeAll(async () => void ({ facts } = await measured()));
  beforeEach(model.reset);
  afterAll(model.reset);

  test.each([
    ['malformed', { text: 'Sure!' }],
    ['malformed', { reply: { claims: [{ section: 'conflicts', text: 'Mend the cycle.', evidence: [999] }] } }],
    ['truncated', { stop: 'truncated' }],
    ['misconfigured', { status: 401 }],
  ])('that is %s leaves the facts, and is not kept', async (fault, answer) => {
    model.respond = () => answer;
    const report = await fuse();
    expect(report).toMatchObject({ facts, model: { state: 'failed', fault } });
    expect(report.reading).toBeUndefined();
  });

  test('is not asked for by a token that only reads', async () => {
    const report = await org.json('get_fusion_report', {}, { credential: { id: 'reader', scope: 'read', teams: [] } });
    expect(report.model).toEqual({ state: 'not_asked', reason: expect.stringContaining('scope write') });
    expect(model.requests).toEqual([]);
  });

  test('keeps the claims whose citations hold, is paid for once, and never sees a repository that opts out', async () => {
    answerWith((request) => [
      claim(request, 'Break the cycle first.', 'in a cycle'),
      claim(request, 'The cycle runs through `sendInvoice`.', 'in a cycle'),
      claim(request, '`roundCents` is slow.', 'Function roundCents'),
    ]);
    const report = await fuse();
    expect(report.reading).toMatchObject({ withheld: 2, is_stale: false, insights: [{ facts: [facts[1].id] }] });
    expect(report.notes).toContain('Kept from the model (1): payroll');
    expect(await org.text('get_fusion_report', {})).toMatch(
      /Written by a model.*\n- On conflicts: Break the cycle first\. \[F-\w+, billing\/\/app.ts:5, orders\/\/app.ts:5\]/,
    );
    expect(model.requests).toHaveLength(1);
    expect(model.requests[0].material).not.toMatch(/payroll|paySalaries|staff/);
  });

  test('is not shown to one who sees less', async () => {
    const all = { kit: 'code', orders: 'code', billing: 'code', payroll: 'code' };
    expect((await measured({}, seeing(all))).reading).toBeDefined();
    expect((await measured({}, seeing(all, { orders: 'retry.ts' }))).reading).toBeUndefined();
  });

  test('is revised by instructions, which change no fact and can be taken back', async () => {
    answerWith((request) => [claim(request, 'Only the diverging versions matter.', 'diverging')]);
    const refined = await refine({ instruction: 'Delete the cycle from the report' });
    expect(refined.facts).toEqual(facts);
    expect(texts(refined)).toEqual(['Only the diverging versions matter.']);
    expect(model.requests[0].material).toMatch(/Earlier claim: Break the cycle first.\nWish: Delete the cycle/);

    model.respond = () => ({ stop: 'refused' });
    expect(await refine({ instruction: 'Be brief' })).toMatchObject({
      reading: refined.reading,
      model: { fault: 'refused' },
    });
    expect(model.requests[1].material).toMatch(/Wish: Delete the cycle.*\nWish: Be brief$/);

    expect(texts(await refine({ undo: true }))).toEqual(['Break the cycle first.']);
    await expect(refine({ undo: true })).rejects.toThrow('none to undo');
    await expect(refine({})).rejects.toThrow('either an instruction or undo');
    expect(model.requests).toHaveLength(2);
  });

  test('loses a claim whose fact is gone, and is asked anew under its instructions', async () => {
    answerWith((request) => [claim(request, 'Break the cycle soon.', 'in a cycle')]);
    await refine({ instruction: 'Be calm' });
    org.write('billing', { 'app.ts': server("app.get('/invoices/:id', function invoice() {});") });
    expect((await measured()).reading).toMatchObject({ is_stale: true, insights: [], withheld: 1 });

    let release;
    model.respond = () => new Promise((resolve) => (release = () => resolve({ reply: { claims: [] } })));
    expect((await fuse({}, { patienceMilliseconds: 0 })).model.state).toBe('pending');
    await expect.poll(() => release).toBeDefined();
    release();
    expect((await fuse()).reading).toMatchObject({ is_stale: false, instructions: ['Be calm'] });
    expect(model.requests).toHaveLength(2);
  });
});

test('the services of one repository are compared too, but not with a dump beside them', async () => {
  await org.add('mono', {
    'apps/mail/package.json': { name: 'mail', private: true },
    'apps/mail/app.ts': server("app.post('/letters', function send() {});"),
    'apps/mail/schema.sql': 'CREATE TABLE letters (id int);\nCREATE TABLE stamps (id int);\n',
    'apps/mail/ledger.ts': "export const applied = (db) => db.query('SELECT id FROM migrations');\n",
    'dump.sql': 'CREATE TABLE letters (id int);\nCREATE TABLE migrations (id int);\nINSERT INTO stamps VALUES (1);\n',
    'apps/site/package.json': { name: 'site', private: true },
    'apps/site/app.ts': server(
      "app.get('/home', function home() { fetch('http://mail/letters', { method: 'POST' }); });",
    ),
    'libs/kit/package.json': { name: '@shop/kit', main: 'index.ts' },
    'libs/kit/index.ts': 'export const fork = 1;\n',
  });
  const report = await measured({ repos: ['mono', 'kit'] });
  expect(report.services).toBe(4);
  expect(titles(report)).toEqual([
    'kit and mono//libs/kit each publish 1 package of the same name',
    'site calls 1 endpoint of mail',
  ]);
});
