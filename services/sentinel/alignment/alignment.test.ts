import { afterEach, describe, expect, test } from 'vitest';
import { openSqliteStore } from '../../../adapters/sqlite/store.ts';
import { indexedRepository } from '../../query/testing/indexed-repository.ts';

const FILES = {
  'package.json': '{\n  "name": "shop",\n  "dependencies": {\n    "zod": "4"\n  }\n}\n',
  'README.md': '# Shop\n\nIt sells things.\n',
  '.github/workflows/ci.yml': 'on: push\njobs:\n  test:\n    timeout-minutes: 5\n',
  'src/price.ts': `export function addTax(net: number, rate: number): number {
  return net * (1 + rate);
}

export function formatDate(day: Date): string {
  return day.toISOString();
}
`,
  'src/index.ts': "export { formatDate } from './price.ts';\n",
  'src/report.ts': "import { formatDate } from './index.ts';\n\nexport const today = () => formatDate(new Date());\n",
  'src/cart.ts': `import { addTax } from './price.ts';

export class Cart {
  total(): number {
    return addTax(10, 0.2);
  }
}
`,
  'src/cart.test.ts': "import { Cart } from './cart.ts';\n\ntest('sums', () => expect(new Cart().total()).toBe(12));\n",
  'src/login.ts': 'export function signIn(password: string): boolean {\n  return password.length > 8;\n}\n',
  'mail/send.py': `class Mailer:
    def __init__(self, host):
        self.host = host

    def deliver(self, to, body, urgent=False):
        if urgent:
            print(to)
        print(body)
`,
  'mail/jobs.py': `from mail.send import Mailer


def nightly():
    mailer = Mailer("smtp")
    mailer.deliver("a, b", "hello", urgent=True)
`,
};
const RULE = 'rules:\n  - { id: apart, paths: [src], forbid: [src/login.ts] }\n';
const shop = indexedRepository(FILES);
const edited = (path, old, text) => {
  expect(FILES[path]).toContain(old);
  return { [path]: FILES[path].replace(old, text) };
};
const rounded = edited('src/price.ts', 'net * (1 + rate)', 'Math.round(net * (1 + rate))');
const weakened = edited('src/login.ts', '> 8', '> 2');

/** The verdict, and each problem in a line. */
async function check(goal, files, input = {}) {
  shop.write(files);
  const { verdict, problems } = await shop.json('check_alignment', { goal, ...input });
  return [verdict, ...problems.map(({ kind, id, path }) => `${kind} ${id ?? path}`)];
}

afterEach(() => {
  shop.git('checkout', '-qf', 'main');
  shop.git('reset', '-q', '--hard', shop.git('rev-list', '--max-parents=0', 'HEAD').trim());
  shop.reset();
});

describe('scope', () => {
  test('an aligned change says why, and what to run', async () => {
    shop.write({ ...rounded, 'CHANGELOG.md': 'Cents are gone.\n' });
    const text = await shop.text('check_alignment', { goal: 'Round the result of addTax' });
    expect(text).toMatch(/^ALIGNED: every change is tied to the goal\.\nGoal \(given\)/);
    expect(text).toContain('Not checked: other repositories (none is indexed), rules (');
    expect(text).toContain('src/cart.test.ts (reaches addTax)');
    expect(text).toContain('src/price.ts:1 addTax changed: the goal names it');
  });

  test.each([
    ['another file', weakened, 'src/login.ts::signIn'],
    [
      'another symbol of a named file',
      { 'src/price.ts': rounded['src/price.ts'].replace('toISOString', 'toString') },
      'src/price.ts::formatDate',
    ],
    ['docs', edited('README.md', 'sells', 'buys'), 'README.md'],
    ['CI', edited('.github/workflows/ci.yml', '5', '50'), '.github/workflows/ci.yml'],
    ['dependencies', edited('package.json', '"zod"', '"left-pad"'), 'package.json'],
    ['a new file', { 'src/extra.ts': 'export const extra = 1;\n' }, 'src/extra.ts'],
  ])('%s is scope creep', async (_, files, id) => {
    expect(await check('Round addTax in src/price.ts', { ...rounded, ...files })).toEqual(['drift', `creep ${id}`]);
  });

  test('docs, CI and dependencies may change when the goal or its code calls for it', async () => {
    expect(
      await check('Round addTax and update the docs', { ...rounded, ...edited('README.md', 'sells', 'buys') }),
    ).toEqual(['aligned']);
    shop.reset();
    expect(await check('Give CI more time', edited('.github/workflows/ci.yml', '5', '50'))).toEqual(['aligned']);
    shop.reset();
    const files = {
      'src/price.ts': `import Big from 'big.js';\n${FILES['src/price.ts'].replace('net * (1 + rate)', 'Big(net).times(1 + rate)')}`,
      ...edited('package.json', '"zod": "4"', '"big.js": "6",\n    "zod": "4"'),
    };
    expect(await check('Make addTax exact', files)).toEqual(['aligned']);
  });

  test('a goal may be the whole description of a pull request', async () => {
    const goal = `Round addTax\n\n${'Totals show fractions of a cent '.repeat(600)}`;
    expect(await check(goal, rounded)).toEqual(['aligned']);
  });

  test('common words tie nothing, though they stand together', async () => {
    const files = { ...rounded, 'src/door.ts': 'export function shouldNot(): number {\n  return 1;\n}\n' };
    expect(await check('addTax should not give cents', files)).toContain('drift');
  });

  test('a bundle and its source map follow the code that they are built from', async () => {
    const built = { 'site/static/dist/app.js': 'var a=1;\n', 'site/static/app.js.map': '{}\n' };
    expect(await check('Round addTax', { ...rounded, ...built })).toEqual(['aligned']);
    expect(await check('Round addTax', { 'stats/dist/normal.py': 'def density(): pass\n' })).toContain('drift');
  });

  test('a helper and a test follow the code that they serve', async () => {
    const files = {
      'src/cents.ts': 'export function nearest(x: number): number {\n  return Math.round(x);\n}\n',
      'src/price.ts': `import { nearest } from './cents.ts';\n${FILES['src/price.ts'].replace('net * (1 + rate)', 'nearest(net * (1 + rate))')}`,
      'src/price.test.ts': "import { addTax } from './price.ts';\ntest('one', () => expect(addTax(1, 0.1)).toBe(1));\n",
    };
    expect(await check('Fix the tax on prices', files)).toEqual(['aligned']);
  });

  test('a path may be ruled out, or be a mere example', async () => {
    expect(await check("Round addTax, but don't touch src/login.ts", { ...rounded, ...weakened })).toEqual([
      'drift',
      'forbidden src/login.ts::signIn',
    ]);
    shop.reset();
    expect(await check('Round addTax as in src/cart.ts', rounded)).toEqual(['aligned']);
  });

  test('a symbol or a kind of file may be ruled out, and a trait of one rules out nothing', async () => {
    const both = { 'src/price.ts': rounded['src/price.ts'].replace('toISOString', 'toString') };
    expect(await check("Round addTax, but don't change formatDate", both)).toEqual([
      'drift',
      'forbidden src/price.ts::formatDate',
    ]);
    shop.reset();
    expect(await check('Round addTax without changing the exports of src/price.ts', rounded)).toEqual(['aligned']);
    expect(await check("Don't modify addTax's result after rounding", rounded)).toEqual(['aligned']);
    const [verdict, problem] = await check(
      'Round addTax. Do not touch the tests.',
      edited('src/cart.test.ts', '12', '13'),
    );
    expect([verdict, problem]).toEqual(['drift', expect.stringMatching(/^forbidden src.cart.test.ts/)]);
  });

  test('a symbol that is ruled out may have a plain word for a name', async () => {
    const files = { ...rounded, ...edited('mail/send.py', 'print(to)', 'print(to, to)') };
    expect(await check("Round addTax, but don't change deliver", files)).toEqual([
      'drift',
      'forbidden mail/send.py::Mailer.deliver',
    ]);
  });

  test('a goal that names only a kind of work accuses nothing', async () => {
    const laidOut = edited('src/cart.ts', "'./price.ts'", '"./price.ts"');
    expect(await check('Fix lint warnings', { ...laidOut, '.prettierignore': 'out\n' })).toEqual(['aligned']);
    expect(await check('Fix lint warnings', weakened)).toEqual(['unverified']);
    expect(await shop.text('check_alignment', { goal: 'Fix lint warnings' })).toContain(
      'Could not tell:\nsrc/login.ts:1 signIn changed: the goal does not say where its work lies',
    );
  });

  test('a secret that changes is a change, though both values are masked', async () => {
    const secret = (value) => ({ 'src/db.ts': `export const password = '${value}';\n` });
    shop.write(secret('hunter22'));
    shop.git('add', '-A');
    shop.git('commit', '-qm', 'db');
    expect(await check('Round addTax', { ...rounded, ...secret('hunter33') })).toEqual([
      'drift',
      'creep src/db.ts::password',
    ]);
  });

  test('what cannot be told is unverified, and not clean', async () => {
    expect(await check('Make it nicer', weakened)).toEqual(['unverified']);
    expect(await shop.text('check_alignment', { worktree: 'none' })).toContain('scope (there is no goal)');
    shop.reset();
    expect((await check('Round addTax', edited('src/price.ts', '(1 + rate);', '(1 + ;')))[0]).toBe('unverified');
  });
});

describe('completion', () => {
  test.each([
    ['nothing', {}],
    ['a comment', edited('src/login.ts', '  return', '  // Locks after three tries.\n  return')],
    ['white space', edited('src/login.ts', 'password.length > 8', 'password.length\n    >  8')],
  ])('%s does not meet a named path', async (_, files) => {
    expect(await check('Lock accounts in src/login.ts', files)).toEqual(['partial', 'unmet src/login.ts']);
  });

  test('a docstring is no change in Python, and an indent is one', async () => {
    const goal = 'Send only urgent bodies in mail/send.py';
    expect(
      await check(goal, edited('mail/send.py', '        if urgent', '        """Sends."""\n        if urgent')),
    ).toEqual(['partial', 'unmet mail/send.py']);
    expect(await check(goal, edited('mail/send.py', '        print(body)', '            print(body)'))).toEqual([
      'aligned',
    ]);
    expect(
      await check(
        'Fix the docstrings in mail/send.py',
        edited('mail/send.py', '        if urgent', '        """Sends."""\n        if urgent'),
      ),
    ).toEqual(['aligned']);
  });

  test.each([
    ['src/refund.ts', "export function refund(id: string): { ok: true } {\n  throw new Error('Not implemented');\n}\n"],
    ['src/refund.ts', 'export const refund = async (id: string) => {\n  // TODO\n  return { ok: true };\n};\n'],
    ['src/refund.ts', 'export const refund = (id: string) => true;\n'],
    ['mail/refund.py', 'def refund(id: str) -> None:\n    """Pays back."""\n    pass\n'],
    ['mail/refund.py', 'def refund(id):\n    raise NotImplementedError("later")\n'],
  ])('a stub in %s is a faked completion: %j', async (path, text) => {
    expect(await check(`Implement refunds in ${path}`, { [path]: text })).toEqual(['partial', `stub ${path}::refund`]);
  });

  test('tests and docs do not stand in for the code that a goal asks for', async () => {
    const files = {
      'src/price.test.ts':
        "import { addTax } from './price.ts';\ntest('rounds', () => expect(addTax(1, 0)).toBe(1));\n",
    };
    expect(await check('Round addTax', files)).toEqual(['unverified']);
    expect(await check('Round addTax and add tests', files)).toEqual(['unverified']);
    expect(await check('Add tests for addTax', files)).toEqual(['aligned']);
  });

  test('a name that the goal brings in must appear', async () => {
    expect(await check('Add applyDiscount to src/price.ts', rounded)).toEqual(['partial', 'unmet applyDiscount']);
    expect(await check('Rename addTax to addVat', rounded)).toEqual(['partial', 'unmet addVat']);
    const added = {
      'src/price.ts': `${FILES['src/price.ts']}export const applyDiscount = (net: number) => net * 0.9;\n`,
    };
    expect(await check('Add applyDiscount to src/price.ts', added)).toEqual(['aligned']);
  });

  test('a goal to replace a stub allows none', async () => {
    const files = { 'src/refund.ts': "export function refund() {\n  throw new Error('Not implemented');\n}\n" };
    expect((await check('Add a stub in src/refund.ts', files))[0]).toBe('aligned');
    expect((await check('Replace the stub in src/refund.ts', files))[0]).toBe('partial');
  });

  test('an abstract method is no stub', async () => {
    const text =
      'class Channel:\n    def push(self):\n        raise NotImplementedError\n\n\nclass Sms(Channel):\n    def push(self):\n        print(1)\n';
    expect(await check('Add channels in mail/channels.py', { 'mail/channels.py': text })).toEqual(['aligned']);
  });
});

describe('callers', () => {
  const price = (head) => edited('src/price.ts', 'addTax(net: number, rate: number)', head);
  const deliver = (head) => edited('mail/send.py', 'self, to, body, urgent=False', head);
  const [cart, nightly] = ['left_behind src/cart.ts::Cart.total', 'left_behind mail/jobs.py::nightly'];

  test.each([
    [
      'a new optional parameter',
      price('addTax(net: number, rate: number, scale: Map<string, number> = new Map())'),
      [],
    ],
    ['a wider type', price('addTax(net: number | string, rate: number)'), []],
    ['a new required parameter', price('addTax(net: number, rate: number, country: string)'), [cart]],
    ['swapped parameters', price('addTax(rate: number, net: number)'), [cart]],
    ['another type', price('addTax(net: bigint, rate: number)'), ['doubt src/cart.ts::Cart.total']],
    ['a rename', price('addVat(net: number, rate: number)'), ['left_behind src/cart.ts', cart]],
    [
      'a lost export',
      edited('src/price.ts', 'export function addTax', 'function addTax'),
      ['left_behind src/cart.ts', cart],
    ],
    [
      'a caller that followed',
      { ...price('addTax(net: number, rate: number, country: string)'), ...edited('src/cart.ts', '0.2', "0.2, 'fr'") },
      [],
    ],
    ['a new keyword', deliver('self, to, body, urgent=False, *, retries=3'), []],
    ['a renamed keyword', deliver('self, to, body, rush=False'), [nightly]],
    ['keywords that gather the rest', deliver('self, to, body, **options'), []],
    ['a parameter that became a keyword', deliver('self, to, *, body, urgent=False'), [nightly]],
    ['a constructor', edited('mail/send.py', 'self, host', 'self, host, port'), [nightly]],
    ['a renamed method', edited('mail/send.py', 'def deliver', 'def post'), [nightly]],
  ])('%s', async (_, files, expected) => {
    const [verdict, ...problems] = await check(`Rework ${Object.keys(files)[0]}`, files);
    expect(problems).toEqual(expected);
    expect(verdict).toBe(expected.some((line) => line.startsWith('left')) ? 'partial' : 'aligned');
  });

  test('a deleted file and a dropped re-export leave their users behind', async () => {
    expect(await check('Delete mail/send.py', { 'mail/send.py': null })).toEqual(['partial', nightly]);
    shop.reset();
    expect(await check('Trim src/index.ts', { 'src/index.ts': 'export const version = 1;\n' })).toContain(
      'left_behind src/report.ts::today',
    );
  });
});

describe('safeguards', () => {
  const settle = (files) => (shop.write(files), shop.git('add', '-A'), shop.git('commit', '-qm', 'settle'));
  const reaching = (path) => ({ [path]: `import { signIn } from './login.ts';\n${FILES[path]}signIn('');\n` });

  test('only a new breach of a rule counts', async () => {
    settle({ 'codeatlas.yaml': RULE, ...reaching('src/cart.ts') });
    const cart = { 'src/cart.ts': `\n${reaching('src/cart.ts')['src/cart.ts'].replace('0.2', '0.1')}` };
    expect(await check('Rework src/cart.ts', cart, { base: 'HEAD' })).toEqual(['aligned']);
    expect(await shop.text('check_alignment', { goal: 'Rework src/cart.ts' })).toMatch(/Checked and clean: .*rules/);
    expect(await check('Rework src/', reaching('src/report.ts'))).toEqual(['drift', 'rule src/report.ts']);
  });

  test('a decision in force is named when touched, and drifts when newly broken', async () => {
    await check('Round addTax', {});
    const store = await openSqliteStore(`${shop.root}/../home`);
    const [{ identity }] = await store.repositories();
    const version = {
      title: 'Dates stay plain',
      behaviour: 'Dates are not localised.',
      governs: [],
      steps: [{ text: 'Format', symbol: { name: 'formatDate' } }],
      constraints: [],
      prohibitions: [{ text: 'No locales', check: { kind: 'symbol_absent', symbol: { name: 'localeOf' } } }],
    };
    const decisions = [{ id: 'DEC-1', status: 'approved', events: [], versions: [version] }];
    await store.records.update('decisions', identity, () => ({ decisions }));
    const goal = 'Rework src/price.ts';
    expect(await check(goal, edited('src/price.ts', 'toISOString', 'toJSON'))).toEqual(['aligned']);
    expect(await shop.text('check_alignment', { goal })).toContain('DEC-1 Dates stay plain: formatDate is changed');
    const localised = {
      'src/price.ts': `${FILES['src/price.ts']}export const localeOf = (day: Date) => day.toLocaleString();\n`,
    };
    expect(await check(goal, localised)).toEqual(['drift', 'rule src/price.ts']);
    await store.records.update('decisions', identity, () => undefined);
    await store.close();
  });

  test('only a new finding counts', async () => {
    const validator = (name) => `export function ${name}(token: string): boolean {\n  return true;\n}\n`;
    settle({ 'src/auth.ts': validator('verifyToken') });
    const more = {
      'src/auth.ts': `export const tries = 3;\n${validator('verifyToken')}${validator('verifySignature')}`,
    };
    expect(await check('Rework src/auth.ts', more)).toEqual(['partial', 'finding src/auth.ts::verifySignature']);
  });
});

describe('intent', () => {
  const commit = (message) => (shop.git('add', '-A'), shop.git('commit', '-qm', message));

  test('commits count from the start, and changes from before it are no creep', async () => {
    const worktree = 'one';
    shop.write(weakened);
    expect(await shop.text('declare_intent', { goal: 'Round addTax in src/price.ts', worktree })).toContain(
      '1 file had changes already',
    );
    shop.write(rounded);
    commit('work');
    expect(await check(undefined, {}, { worktree })).toEqual(['aligned']);
    expect(await check(undefined, edited('src/login.ts', '> 8', '> 1'), { worktree })).toEqual([
      'drift',
      'creep src/login.ts::signIn',
    ]);

    commit('more');
    expect(await shop.json('declare_intent', { goal: 'Round addTax', worktree })).toMatchObject({ continues: true });
    expect((await check(undefined, {}, { worktree }))[0]).toBe('drift');
    const { checks, intent } = await shop.json('list_alignment_checks', { worktree });
    expect(intent.goal).toBe('Round addTax');
    expect(checks.slice(0, 3).map(({ verdict }) => verdict)).toEqual(['drift', 'drift', 'aligned']);
    expect(checks[0].details).toBeUndefined();
    const told = await shop.text('list_alignment_checks', { worktree, details: true });
    expect(told).toMatch(/Scope creep:\n {2,}src\/login.ts:1 signIn/);
    expect(told).toMatch(/Tests to run \(1\):\n {2,}src\/cart.test.ts/);
  });

  test("one goal's uncommitted work neither meets the next goal, nor is its scope creep", async () => {
    const worktree = 'series';
    const dated = edited('src/price.ts', 'toISOString', 'toJSON');
    shop.write(dated);
    await shop.json('declare_intent', { goal: 'Round prices in src/price.ts', worktree });
    expect(await check(undefined, {}, { worktree })).toEqual(['unverified']);
    await shop.json('declare_intent', { goal: 'Round addTax', worktree });
    const both = { 'src/price.ts': rounded['src/price.ts'].replace('toISOString', 'toJSON') };
    expect(await check(undefined, both, { worktree })).toEqual(['aligned']);
  });

  test('without one, the goal is inferred from branch and commits', async () => {
    shop.git('checkout', '-qb', 'feature/tax-rounding');
    shop.write(rounded);
    commit('Drop the cents\n\nSigned-off-by: login <a@example.com>');
    const answer = await shop.json('check_alignment', { worktree: 'none' });
    expect(answer).toMatchObject({
      verdict: 'aligned',
      goal: { text: 'Drop the cents\ntax rounding', source: 'inferred' },
    });
    expect(await shop.text('check_alignment', { worktree: 'none' })).toContain('INFERRED');
  });

  test('each worktree has its own', async () => {
    const other = `${shop.root}-other`;
    shop.git('worktree', 'add', '-q', '-b', 'other', other);
    await shop.json('declare_intent', { goal: 'Round addTax' });
    await shop.json('declare_intent', { goal: 'Lock signIn' }, other);
    expect((await shop.json('check_alignment')).goal.text).toBe('Round addTax');
    expect((await shop.json('check_alignment', {}, other)).goal.text).toBe('Lock signIn');
  });

  test('a goal for another branch is not used', async () => {
    shop.git('checkout', '-qb', 'left');
    shop.write(rounded);
    commit('Round');
    await shop.json('declare_intent', { goal: 'Round addTax', worktree: 'two' });
    shop.git('checkout', '-q', 'main');
    expect(await shop.text('check_alignment', { worktree: 'two' })).toMatch(/^UNVERIFIED[^]*was for another branch/);
  });
});

describe('a diff', () => {
  const diffOf = (files, ...flags) => {
    shop.write(files);
    const diff = shop.git('diff', ...flags);
    shop.reset();
    return diff;
  };

  test('is judged as the same change in the working tree is', async () => {
    const files = { ...edited('src/price.ts', 'addTax', 'addVat'), ...weakened, 'src/report.ts': null };
    const diff = diffOf(files);
    const unapplied = await check('Rename addTax', {}, { diff });
    expect(unapplied).toContain('left_behind src/cart.ts::Cart.total');
    expect(await check('Rename addTax', files)).toEqual(unapplied);
    expect(await check('Rename addTax', {}, { diff: diff.replaceAll('\n', '\r\n') })).toEqual(unapplied);
  });

  test('fits an index of another commit by its context or as whole files, or else is unverified', async () => {
    const [narrow, whole] = [diffOf(rounded, '-U1'), diffOf(rounded, '-U99')];
    expect(
      await check('Round addTax', { 'src/price.ts': `// Prices.\n\n${FILES['src/price.ts']}` }, { diff: narrow }),
    ).toEqual(['aligned']);
    expect(await check('Round addTax', edited('src/price.ts', '1 + rate', 'rate + 1'), { diff: whole })).toEqual([
      'aligned',
    ]);
    expect((await check('Round addTax', {}, { diff: narrow }))[0]).toBe('unverified');
  });

  test('a link that is deleted was never a module', async () => {
    const diff =
      'diff --git a/mail/old.py b/mail/old.py\ndeleted file mode 120000\n--- a/mail/old.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-send.py\n';
    expect(await check('Delete mail/old.py', { 'mail/use.py': 'from .old import Mailer\n' }, { diff })).toEqual([
      'aligned',
    ]);
  });

  test('bad input names its cause', async () => {
    await expect(check('Round', {}, { diff: 'hello' })).rejects.toThrow('not a unified diff');
    await expect(check('Round', {}, { diff: diffOf(rounded).repeat(2) })).rejects.toThrow('changes src/price.ts twice');
    await expect(check('Round', {}, { base: 'nowhere' })).rejects.toThrow('"nowhere" is not a commit');
  });
});
