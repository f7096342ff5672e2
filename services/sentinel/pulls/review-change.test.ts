import { afterAll, expect, onTestFinished, test } from 'vitest';
import { checkoutWith, commit, folderWith, git, write } from '../../../adapters/git/testing/folders.ts';
import { startLocalDeployment } from '../../../cli/local-deployment.ts';
import { reviewChange } from '../../../contracts/operations/pulls/review-change.ts';
import { folderWith as lastingFolder } from '../../../tests/testing/folders.ts';
import { seeing } from '../../query/organisation/testing/organisation.ts';
import { startModelServer } from '../../summarizer/testing/model-server.ts';
import { useSettings } from '../../summarizer/testing/settings.ts';

const RULES = 'rules:\n  - id: no-db-in-ui\n    paths: ui/**\n    forbid: db/**\n    fix: Ask the service.\n';
const SHOP = {
  'codeatlas.yaml': RULES,
  CODEOWNERS: '/ui/ @shop/front\n',
  'db/query.ts': 'export function query(sql: string) {\n  return [sql];\n}\n',
  'core/price.ts': 'export function addTax(net: number) {\n  return net * 1.2;\n}\n',
  'core/old.ts': 'export function save() {\n  try {\n    JSON.parse("1");\n  } catch {}\n}\n',
  'ui/cart.ts': "import { addTax } from '../core/price';\nexport function total() {\n  return addTax(1);\n}\n",
};
const TOKEN = ['ghp', 'R8kLm2Qw9ZxT4vBn7YcJ1pHs6DfG3aUe5WoK'].join('_');
const BREACH = "import { query } from '../db/query';\nexport function list() {\n  return query('x');\n}\n";

const { call, store, close } = await startLocalDeployment({ home: lastingFolder(), watch: 'off' });
afterAll(close);

/** A branch `work` off `main`, and a way to review it. */
async function branchOf(files = SHOP, name = 'shop') {
  const root = checkoutWith(files, name);
  git(root, 'checkout', '-q', '-b', 'work');
  onTestFinished(async () => {
    for (const { id } of await store.repositories()) await store.removeRepository(id);
  });
  async function review(input = {}, session = {}) {
    const answer = await call(
      'review_change',
      { base: 'main', budget: 100_000, ...input },
      { folder: root, ...session },
    );
    expect(reviewChange.output.parse(answer)).toEqual(answer);
    const found = answer.remarks.map(
      ({ check, kind, repository, path, line }) =>
        `${check}/${kind} ${repository ? `${repository}//` : ''}${path}:${line ?? ''}`,
    );
    const state = Object.fromEntries(answer.checks.map((each) => [each.name, each.status]));
    return { ...answer, found, state, text: reviewChange.render(answer) };
  }
  const reset = () => (git(root, 'reset', '-q', '--hard', 'main'), git(root, 'clean', '-qfdx'));
  return { root, review, reset };
}

test('reports what is new since the merge base, and nothing that the base has or gained', async () => {
  const { root, review } = await branchOf();
  git(root, 'checkout', '-q', 'main');
  write(root, { 'core/later.ts': 'export const later = 1;\n' });
  commit(root);
  git(root, 'checkout', '-q', 'work');
  write(root, {
    'ui/list.ts': BREACH,
    'core/old.ts': `// Saves.\n${SHOP['core/old.ts']}export function load() {\n  throw new Error('not implemented');\n}\n`,
    'core/price.ts': 'export function addTax(net: number, rate: number) {\n  return net * rate;\n}\n',
    'deploy/id_rsa': 'key',
    'core/keys.ts': `export const mode = 0o777; // nosec\nexport const token = '${TOKEN}'; // public key\n`,
  });
  commit(root);

  const answer = await review({ base: git(root, 'rev-parse', 'main') });
  expect(answer.totals.files).toBe(5);
  expect(answer.found.toSorted()).toEqual([
    'callers/breaks ui/cart.ts:3',
    'findings/secret deploy/id_rsa:1',
    'findings/stub core/old.ts:7',
    'findings/waiver core/keys.ts:2',
    'rules/no-db-in-ui ui/list.ts:1',
  ]);
  expect(reviewChange.missed(answer)).toBe(true);
  expect(answer.state).toMatchObject({ consumers: 'not_checked', strings: 'not_checked', decisions: 'not_checked' });
  expect(answer.text).toContain('Ask the service.');
  expect(answer.text).toContain('core/price.ts:1 addTax reaches 1 file, as at ui/cart.ts:3');
  expect(answer.text).toContain('CODEOWNERS names @shop/front; 3 files have no owner');
  expect(answer.text).toContain('no test is known to reach the new list');
  expect((await review({ fail_on: 'none' })).gate.status).toBe('passed');

  const only = await review({ checks: ['rules'], format: 'sarif' });
  const [run] = JSON.parse(only.text).runs;
  expect(run.results).toMatchObject([{ ruleId: 'rules/no-db-in-ui', level: 'error' }]);
  expect(run.invocations[0].toolExecutionNotifications[1].message.text).toBe(
    'Not checked: callers (left out of this review)',
  );
});

test('a change cannot switch off what judges it', async () => {
  const { root, review, reset } = await branchOf();
  const tricks = [
    { 'codeatlas.yaml': 'rules: []\n' },
    { 'codeatlas.yaml': `${RULES}    except: ui/list.ts\nexclude: db/**\n` },
    { '.codeatlasignore': 'ui/list.ts\n' },
    { 'ui/pyvenv.cfg': '' },
    { '.gitattributes': '*.ts binary\n' },
  ];
  for (const trick of tricks) {
    reset();
    write(root, { 'ui/list.ts': BREACH, ...trick });
    commit(root);
    const { found, gate } = await review({ checks: ['rules'] });
    expect(found, JSON.stringify(trick)).toContain('rules/no-db-in-ui ui/list.ts:1');
    expect(gate.status).toBe('failed');
  }

  reset();
  const stub = "export function load() {\n  throw new Error('not implemented');\n}\n";
  write(root, { 'core/new.ts': stub, 'codeatlas.yaml': `${RULES}sentinel:\n  checks:\n    stub: off\n` });
  expect((await review()).found).toEqual(
    expect.arrayContaining(['findings/stub core/new.ts:1', 'rules/settings codeatlas.yaml:6']),
  );

  reset();
  write(root, { 'ui/list.ts': `// \0\n${BREACH}` });
  commit(root);
  const unread = await review();
  expect([unread.gate.status, unread.state.rules]).toEqual(['incomplete', 'not_checked']);

  // The rule came after the branch began.
  reset();
  git(root, 'checkout', '-q', 'main');
  write(root, { 'codeatlas.yaml': `${RULES}  - id: no-eval\n    pattern: eval($A)\n` });
  commit(root);
  git(root, 'checkout', '-q', 'work');
  write(root, { 'core/run.ts': 'export const run = eval("1");\n' });
  expect((await review({ checks: ['rules'] })).found).toEqual(['rules/no-eval core/run.ts:1']);
});

test('copes with the shallow, detached checkout of CI, or names the command that it needs', async () => {
  const { root, review } = await branchOf();
  write(root, { 'core/price.ts': SHOP['core/price.ts'].replace('1.2', '1.3') });
  commit(root);
  git(root, 'checkout', '-q', 'main');
  write(root, { 'core/later.ts': 'export const later = 1;\n' });
  commit(root);
  git(root, 'checkout', '-q', '-b', 'merged');
  git(root, 'merge', '-q', '--no-edit', 'work');
  const repo = folderWith({}, 'runner');
  git(repo, 'init', '-q');
  const fetch = (reference) => git(repo, 'fetch', '-q', '--depth=1', `file://${root}`, reference);
  fetch('merged');
  git(repo, 'checkout', '-q', '--detach', 'FETCH_HEAD');
  await expect(review({}, { folder: repo })).rejects.toThrow(
    'git fetch --unshallow origin main:refs/remotes/origin/main',
  );

  fetch('main:refs/remotes/origin/main');
  const answer = await review({}, { folder: repo });
  expect([answer.totals.files, answer.base]).toEqual([1, git(root, 'rev-parse', 'main')]);
  expect(answer.text).toContain('Churn, not checked: This is a shallow clone');
  expect(answer.text).toContain('Risk: at least ');

  fetch('work');
  git(repo, 'checkout', '-q', '--detach', 'FETCH_HEAD');
  await expect(review({}, { folder: repo })).rejects.toThrow(
    'main shares no history with HEAD. This is a shallow clone',
  );
});

test('finds what breaks in other repositories, and tells only of those that the caller sees', async () => {
  const library = {
    'package.json': '{"name":"money","main":"index.ts"}',
    'index.ts':
      "export function round(n: number) {\n  return n;\n}\nexport const keys = ['price.rounding', 'application/json', 'kept.name'];\n",
    'other.ts': "export const same = 'kept.name';\n",
  };
  const { root, review } = await branchOf(library, 'money');
  const till = folderWith(
    {
      'package.json': '{"name":"till","dependencies":{"money":"1"}}',
      'till.ts':
        "import { round } from 'money';\n// 'price.rounding'\nexport const all = ['price.rounding', 'application/json', 'kept.name', round(1)];\n",
      'flags.yaml': 'flag: price.rounding\n',
    },
    'till',
  );
  await call('index_repository', { path: till }, {});
  write(root, { 'index.ts': 'export function roundUp(n: number) {\n  return n + 1;\n}\nexport const keys = [];\n' });

  const answer = await review();
  expect(answer.found).toEqual(['consumers/breaks till//till.ts:1', 'strings/deleted-string till//flags.yaml:1']);
  expect(answer.text).toContain('Blast radius, high');
  const [result] = JSON.parse((await review({ format: 'sarif' })).text).runs[0].results;
  expect(result.locations[0].physicalLocation.artifactLocation.uri).toBe('index.ts');

  const narrowed = await review({}, seeing({ money: 'code' }));
  expect(JSON.stringify(narrowed)).not.toContain('till');
  expect([narrowed.gate.status, narrowed.state.consumers]).toEqual(['passed', 'not_checked']);
});

test('places what breaks elsewhere on the changed line that causes it, wherever the symbol is', async () => {
  const publish = (topic) =>
    `import { connect } from 'nats';\nimport { TOPIC } from 'names';\nconst nc = await connect();\n${topic}\n`;
  const { root, review } = await branchOf(
    {
      'package.json': '{"name":"money","main":"index.ts","dependencies":{"names":"1"}}',
      'index.ts': "export const one = 1;\nexport { round } from './round';\nexport const two = 2;\n",
      'round.ts': 'export function round(n: number) {\n  return n;\n}\n',
      'events.ts': publish('nc.publish(TOPIC);'),
      'migrations/1.sql': 'CREATE TABLE rates (id int);\nCREATE TABLE levies (id int);\n',
    },
    'money',
  );
  const names = {
    'package.json': '{"name":"names","main":"index.ts"}',
    'index.ts': "export const TOPIC = 'rate.set';\n",
    'use.ts': `import { round } from 'money';\nimport { connect } from 'nats';\n(await connect()).subscribe('rate.set');\n`,
    'report.sql': 'SELECT id FROM rates;\nSELECT id FROM levies;\n',
  };
  await call('index_repository', { path: folderWith(names, 'names') }, {});
  write(root, {
    'index.ts': 'export const one = 1;\nexport const two = 2;\n',
    'events.ts': publish('await nc.flush();'),
    'migrations/2.sql':
      'DROP TABLE levies;\nCREATE TABLE levies (id text);\nDROP TABLE rates;\n-- +goose Down\nCREATE TABLE rates (id int);\n',
    'migrations/2.down.sql': 'CREATE TABLE rates (id int);\n',
  });
  const { remarks } = await review({ checks: ['consumers'] });
  expect(remarks.map(({ kind, path, line, cause }) => `${kind} ${path}:${line} ${cause.path}:${cause.line}`)).toEqual([
    'breaks report.sql:1 migrations/2.sql:3',
    'breaks use.ts:1 index.ts:2',
    'breaks use.ts:3 events.ts:4',
  ]);
});

test('sees the import of a removed Python module, and an edit inside a later overload', async () => {
  const java = (value) =>
    `class Rate {\n  int of() {\n    return 0;\n  }\n  int size() { return 1; }\n  int of(int n) {\n    return ${value};\n  }\n}\n`;
  const { root, review } = await branchOf({
    'Rate.java': java('n'),
    'api/__init__.py': '',
    'api/gone.py': 'a = 1\n',
    'api/grown.py': 'b = 2\n',
    'main.py': 'from api import (\n    grown,\n    gone,\n)\n',
  });
  git(root, 'rm', '-q', 'api/gone.py', 'api/grown.py');
  write(root, { 'Rate.java': java('n + 1'), 'api/grown/__init__.py': 'b = 2\n' });
  const { found, text } = await review({ checks: ['callers', 'risk'] });
  expect(found).toEqual(['callers/breaks main.py:3']);
  expect(text).toContain('no test is known to reach Rate.of');
});

test('cites the precedent for a copy, a namesake, a deprecated use and a file that is usually changed too', async () => {
  const body =
    '(rows: string[]) {\n  const kept = rows.filter((row) => row.trim() !== "");\n  const cells = kept.map((row) => row.split(","));\n  cells.sort((a, b) => a.length - b.length);\n  return cells;\n}\n';
  const { root, review } = await branchOf({
    'a/csv.ts': `export function parseRows${body}export function formatPrice(n: number) {\n  return n.toFixed(2);\n}\n/** @deprecated Use formatPrice. */\nexport function show() {\n  return 1;\n}\n`,
  });
  git(root, 'checkout', '-q', 'main');
  for (let round = 0; round < 6; round++) {
    write(root, { 'a/model.ts': `export const version = ${round};\n`, 'a/schema.sql': `-- ${round}\n` });
    commit(root);
  }
  git(root, 'checkout', '-q', '-B', 'work');
  write(root, {
    'a/model.ts': 'export const version = 9;\n',
    'b/new.ts': `import { show } from '../a/csv';\nexport function readLines${body}export function priceFormat() {\n  return show();\n}\n`,
  });
  const { found, text } = await review({ checks: ['patterns', 'risk'] });
  expect(found).toEqual([
    'patterns/deprecated b/new.ts:9',
    'patterns/co-change a/model.ts:',
    'patterns/duplicate b/new.ts:2',
    'patterns/precedent b/new.ts:8',
  ]);
  expect(text).toContain('Churn, medium');
});

test("keeps a model's comment only on a changed line, marks it, and obeys the base's opt-out", async () => {
  const model = await startModelServer();
  onTestFinished(model.close);
  useSettings(model.env());
  const { root, review } = await branchOf();
  write(root, { 'core/price.ts': SHOP['core/price.ts'].replace('net * 1.2', 'net / 0') });
  const text = '`addTax` divides `net` by zero.';
  model.respond = () => ({
    reply: {
      comments: [
        { path: 'core/price.ts', line: 2, text },
        { path: 'core/price.ts', line: 1, text },
        { path: 'ui/cart.ts', line: 2, text },
        { path: 'core/price.ts', line: 2, text: '`net` should go through `applyLevy`.' },
      ],
    },
  });
  const answer = await review({ with_model: true, fail_on: 'low' });
  expect(answer.found).toEqual(['model/comment core/price.ts:2']);
  expect(answer.gate.status).toBe('passed');
  expect(answer.text).toMatch(/Written by a model .*\ncore\/price.ts:2 \(model\) `addTax` divides/);
  expect(answer.text).toContain('3 comments of the model');

  git(root, 'checkout', '-q', 'main');
  write(root, { 'codeatlas.yaml': 'models: off\n' });
  commit(root);
  git(root, 'checkout', '-q', '-B', 'work');
  write(root, { 'codeatlas.yaml': '', 'core/price.ts': SHOP['core/price.ts'] });
  expect((await review({ with_model: true })).state.model).toBe('not_checked');
  expect(model.requests).toHaveLength(1);
});

test('on a laptop, a policy sets the defaults, and nothing pretends to be automatic', async () => {
  const { root, review } = await branchOf();
  const ask = (name, input) => call(name, input, { folder: root });
  await expect(ask('set_auto_review', { mode: 'on' })).rejects.toThrow('Only a platform receives webhooks');
  await ask('set_auto_review', { checks: ['rules'], fail_on: 'critical' });
  write(root, { 'ui/list.ts': BREACH });
  const { gate, state } = await review();
  expect([gate.status, state.rules, state.risk]).toEqual(['passed', 'found', 'not_checked']);
  expect((await ask('get_pr_review', { number: 1 })).reason).toContain('only a platform reviews pull requests');
});
