import { describe, expect, onTestFinished, test } from 'vitest';
import { repositoryWith } from '../../../tests/testing/folders.ts';
import { indexedRepository } from '../testing/indexed-repository.ts';
import { replacementNameIn } from './replacement.ts';

const shop = indexedRepository({
  'package.json': '{"name": "shop", "main": "src/money.ts"}',
  'src/money.ts': `// === @memory:module:Money ===

/** @deprecated Use {@link format} instead. */
export function show(cents: number): string {
  return cents > 0 ? show(0) : '';
}
export function format(cents: number) {}
export class Base {
  close() {}
}
export class Till extends Base {
  /** @deprecated Use \`shut()\`. */
  close() {}
  shut() {}
  /** @deprecated Use parse instead. */
  read() {}
}
// @memory:feature:Gift cards
// Redeemed at the till.
export function apply() {}
`,
  'src/cart.ts': `import { show, Base } from './money';
export function total(base: Base, thing: any) {
  base.close();
  thing.read();
  return show(1);
}
/** Gift cards are not sold here, and gift cards never expire. */
export function giftCardNotice() {}
export function parse() {}
`,
  'src/other.ts': 'export function parse() {}\n',
  'src/cart.test.ts': "import { show } from './money';\nshow(2);\n",
  'old/legacy.py': 'import warnings\nwarnings.warn("Use new.", DeprecationWarning)\n',
  'old/user.py': 'from . import legacy\n',
});

describe('anchors', () => {
  test('show in an outline', async () => {
    const text = await shop.text('get_file_summary', { path: 'src/money.ts' });
    expect(text).toContain('\n[module Money, line 1]\n');
    expect(text).toContain('function apply() -- Redeemed at the till. [feature Gift cards, line 18]');
    expect(text).toContain('[deprecated: Use {@link format} instead.]');
  });

  test('lift the definition that they stand above', async () => {
    const { hits } = await shop.json('query_codebase', { query: 'gift cards', explain: true });
    expect(hits[0]).toMatchObject({ id: 'src/money.ts::apply', anchors: [{ kind: 'feature', line: 18 }] });
    expect(hits[0].reasons).toContain('an anchor matches');
  });
});

describe('list_deprecations', () => {
  test('gives replacements and remaining uses, and guesses neither', async () => {
    expect(await shop.text('list_deprecations')).toContain(`4 deprecations in shop, 2 with resolved uses.

src/money.ts:4-6 Function show: 2 uses
  Use {@link format} instead.
  replacement: src/money.ts:7 Function format
  src/cart.ts:5 total [exact]
  src/cart.test.ts:2 [exact]

old/legacy.py:1-2 File: 1 use
  Use new.
  old/user.py:1 [exact]

src/money.ts:13 Method Till.close: no resolved uses
  Use \`shut()\`.
  replacement: src/money.ts:14 Method Till.shut

src/money.ts:16 Method Till.read: no resolved uses, 1 unresolved site (heuristic)
  Use parse instead.`);
    const { deprecations } = await shop.json('list_deprecations', { path: 'src' });
    expect(deprecations.map(({ replacement }) => replacement.node?.name)).toEqual(['format', 'shut', undefined]);
  });

  test('a constructor is used by instantiation, and not by a type', async () => {
    const box = 'export class Box {\n  /** @deprecated */\n  constructor() {}\n}\nlet box: Box;\nnew Box();\n';
    shop.write({ 'box/box.ts': box });
    onTestFinished(shop.reset);
    const { deprecations } = await shop.json('list_deprecations', { path: 'box' });
    expect(deprecations).toMatchObject([{ id: 'box/box.ts::Box.constructor', use_count: 1, uses: [{ line: 6 }] }]);
  });

  test('callers in other repositories count, and a project lists those of all its members', async () => {
    const app = repositoryWith({
      'package.json': '{"name": "app", "dependencies": {"shop": "1"}}',
      'app.ts': "import { show } from 'shop';\nshow(3);\n/** @deprecated */\nexport const OLD = 1;\n",
    });
    const { name } = (await shop.json('get_status', {}, app)).repository;
    expect((await shop.json('list_deprecations')).deprecations[0]).toMatchObject({
      use_count: 3,
      outside_count: 1,
      uses: [{ repository: name, path: 'app.ts', line: 2 }, { path: 'src/cart.ts' }, { path: 'src/cart.test.ts' }],
    });
    await shop.json('save_project', { name: 'all', repos: ['shop', name] });
    const text = await shop.text('list_deprecations', { project: 'all' });
    expect(text).toContain('5 deprecations in project all');
    expect(text).toContain('shop//src/money.ts:4-6 Function show: 3 uses, 1 in other repositories');
  });

  test.each([
    ['Replaced with the {@link Notification#observe observe} method.', 'Notification.observe'],
    ['Renamed to {@link Observable }.', 'Observable'],
    ['Use `new Observable()` instead.', 'Observable'],
    ['Use :meth:`~shop.Cart.total`.', 'shop.Cart.total'],
    ['Since 8.2. Use ``Group`` instead.', 'Group'],
    ['It is deprecated, use start_async() instead', 'start_async'],
    ['in favor of backBufferLength', 'backBufferLength'],
    ['Use Aggregate and allow_order_by instead.', 'Aggregate'],
    ["Use Python's own parser.", undefined],
    ['For internal use only.', undefined],
    ['Do not use directly.', undefined],
    ['Use a string literal instead.', undefined],
    ['Use `a + b` instead.', undefined],
  ])('%s', (advice, name) => {
    expect(replacementNameIn(advice)).toBe(name);
  });
});
