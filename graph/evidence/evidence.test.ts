import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { inCheckout } from '../../cli/evidence/checkout.ts';
import { startLocalDeployment } from '../../cli/local-deployment.ts';
import { createGate } from '../../services/query/access/gate.ts';
import { folderWith, git, repositoryWith, writeFiles } from '../../tests/testing/folders.ts';
import { testEvidenceOf } from './evidence.ts';
import { hitsOfLines } from './mapping/hits.ts';
import { observe } from './mapping/observe.ts';

const PRICE = `RATE = 2

def add_tax(net):
    if net:
        net += 1
    return net * RATE

def rounded(net):
    return round(net)

def unused():
    return 0
`;
const TESTS = 'import price\n\ndef test_tax():\n    assert price.rounded(price.add_tax(1))\n';
const root = repositoryWith({
  'price.py': PRICE,
  'tests/test_price.py': TESTS,
  'sealed/hush.py': 'def hush():\n    return 1\n',
  'sealed/test_hush.py': 'def test_hush():\n    assert False\n',
});
const TAX_TEST = {
  path: 'tests/test_price.py',
  name: 'test_tax',
  outcome: 'passed',
  hits: hitsOfLines([
    ['price.py', [4, 5, 6, 9]],
    ['sealed/hush.py', [2]],
  ]),
};
let deployment;

async function record(tests, folder = root) {
  const observations = await inCheckout(deployment, { folder }, (context) =>
    observe(
      context,
      { tests, loading: hitsOfLines([['price.py', [1, 3, 8, 11]]]) },
      { name: 'pytest', edited: new Set(), survey: { measuredBefore: [], files: [] } },
    ),
  );
  await deployment.call('save_test_evidence', { run: crypto.randomUUID(), runner: 'pytest', observations }, { folder });
}

async function state(folder = root) {
  const evidence = await inCheckout(deployment, { folder }, testEvidenceOf);
  const statuses = ['add_tax', 'rounded', 'unused'].map((name) => evidence.ofFunction(`price.py::${name}`).status);
  return [...statuses, evidence.testsOf((id) => id.startsWith('price.py'))[0]?.isCurrent];
}

beforeAll(async () => {
  deployment = await startLocalDeployment({ home: folderWith(), watch: 'off' });
  expect(await state()).toEqual(['no_evidence', 'no_evidence', 'no_evidence', undefined]);
  await record([TAX_TEST]);
});
beforeEach(() => void (git(root, 'reset', '-q', '--hard'), git(root, 'clean', '-qfd')));
afterAll(() => deployment.close());

test.each([
  [
    'moved lines and comments',
    { 'price.py': `# Tax.\n\n${PRICE}`, 'tests/test_price.py': `\n# Tax.\n${TESTS}` },
    ['passed', 'passed', 'not_covered', true],
  ],
  ['other line ends', { 'price.py': PRICE.replaceAll('\n', '\r\n') }, ['passed', 'passed', 'not_covered', true]],
  [
    'an indented statement',
    { 'price.py': PRICE.replace('    return net *', '        return net *') },
    ['stale', 'passed', 'not_covered', false],
  ],
  ['a constant', { 'price.py': PRICE.replace('= 2', '= 3') }, ['passed', 'passed', 'no_evidence', false]],
  [
    'an edit of what no test ran',
    { 'price.py': PRICE.replace('return 0', 'return 1') },
    ['passed', 'passed', 'no_evidence', true],
  ],
  ['an edited test', { 'tests/test_price.py': TESTS.replace('(1)', '(2)') }, ['stale', 'stale', 'no_evidence', false]],
  [
    'a removed test',
    { 'tests/test_price.py': 'import price\n' },
    ['no_evidence', 'no_evidence', 'no_evidence', undefined],
  ],
  ['a new test file', { 'tests/test_new.py': TESTS }, ['passed', 'passed', 'no_evidence', true]],
])('after %s', async (_, files, expected) => {
  writeFiles(root, files);
  expect(await state()).toEqual(expected);
});

test("a worktree shares evidence for the same code, and does not replace another's", async () => {
  const other = `${folderWith()}/other`;
  git(root, 'worktree', 'add', '-q', other);
  expect(await state(other)).toEqual(['passed', 'passed', 'not_covered', true]);
  writeFiles(other, { 'price.py': PRICE.replace('+= 1', '+= 2') });
  await record([{ ...TAX_TEST, outcome: 'failed' }], other);
  expect([(await state(other))[0], (await state())[0]]).toEqual(['failed', 'passed']);
});

test('hidden tests and functions neither show nor count', async () => {
  await record([
    TAX_TEST,
    { path: 'sealed/test_hush.py', name: 'test_hush', outcome: 'failed', hits: hitsOfLines([['price.py', [4, 12]]]) },
  ]);
  writeFiles(root, { 'sealed/hush.py': 'def hush():\n    return 2\n' });
  const gate = createGate({ store: deployment.store, call: deployment.call, operatorTokens: ['operator'] });
  const call = (name, input, token = 'operator') => gate.call(name, input, { token, folder: root });
  await call('save_team', { name: 'sales' });
  await call('save_grant', { team: 'sales', repo: 'shop', level: 'code' });
  await call('save_deny', { glob: 'sealed/' });
  await call('save_person', { name: 'clerk', join: ['sales'] });
  const { secret } = await call('issue_token', { person: 'clerk' });

  expect(await call('get_test_evidence', { target: 'price.py' })).toMatchObject({
    function_counts: { failed: 2 },
    outdated_tests: 1,
  });
  const seen = await call('get_test_evidence', { target: 'price.py' }, secret);
  expect(seen).toMatchObject({ function_counts: { passed: 2, not_covered: 1 }, outdated_tests: 0 });
  expect(seen.runs[0]).toMatchObject({ outcome: 'passed', tests: { passed: 1, failed: 0 } });
  expect(JSON.stringify(seen)).not.toContain('hush');
  await gate.close();
});
