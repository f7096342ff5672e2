import { afterEach, describe, expect, test } from 'vitest';
import { MAX_FOLLOWED } from '../../../graph/impact.ts';
import { indexedRepository } from '../testing/indexed-repository.ts';
import { SHOP } from '../testing/shop.ts';

describe('a small repository', () => {
  const shop = indexedRepository(SHOP);
  const edit = (path, before, after) => shop.write({ [path]: SHOP[path].replace(before, after) });
  const changedBy = async (input) =>
    (await shop.json('get_impact', input)).changed.map(({ id, removed }) => (removed ? `-${id}` : id));
  afterEach(shop.reset);

  test('a symbol', async () => {
    expect(await shop.text('get_impact', { target: 'formatPrice' })).toMatchInlineSnapshot();
  });

  test('an override, to a depth', async () => {
    expect(await shop.text('get_impact', { target: 'DiskStore.save', depth: 1 })).toMatchInlineSnapshot();
  });

  test('a file and a folder leave out their own symbols', async () => {
    const { affected } = await shop.json('get_impact', { target: 'api/stores.py', sort: 'path', depth: 1 });
    expect(affected.map(({ id }) => id)).toEqual([
      'api/__init__.py',
      'api/orders.py::place',
      'api/orders.py::open_disk',
      'api/orders.py::open_cache',
    ]);
    expect(await shop.json('get_impact', { target: 'api' })).toMatchObject({
      affected: [],
      tests: [{ path: 'tests/test_orders.py' }],
    });
  });

  test('a topic is said to be a guess', async () => {
    const impact = await shop.json('get_impact', { target: 'formats cents for people' });
    expect(impact.changed[0].id).toBe('web/money.ts::formatPrice');
    expect(impact.notes[0]).toContain('a guess');
  });

  test('a clean working tree', async () => {
    expect(await shop.text('get_impact')).toMatchInlineSnapshot();
  });

  test.each([
    ['a changed line', 'web/money.ts', '/ 100', '/ 10', ['web/money.ts::formatPrice']],
    [
      'an added line',
      'web/money.ts',
      '  return Number',
      '  text.trim();\n  return Number',
      ['web/money.ts::parsePrice'],
    ],
    [
      'a line added at the end of a body',
      'api/stores.py',
      'name = name\n',
      'name = name\n        print(name)\n',
      ['api/stores.py::Store.__init__'],
    ],
    ['a removed line', 'api/stores.py', '    """Keeps orders."""\n', '', ['api/stores.py::Store']],
    ['an import', 'api/stores.py', 'import os', 'import os, sys', ['api/stores.py']],
    ['a blank line', 'web/money.ts', '\nexport const TAX', '\n\nexport const TAX', []],
  ])('%s gives the same start, applied or not, with or without context', async (_, path, before, after, changed) => {
    edit(path, before, after);
    const diffs = [shop.git('diff'), shop.git('diff', '-U0'), `\uFEFF${shop.git('diff').replaceAll('\n', '\r\n')}`];
    expect(await changedBy({})).toEqual(changed);
    for (const diff of diffs) expect(await changedBy({ diff })).toEqual(changed);
    shop.reset();
    for (const diff of diffs) expect(await changedBy({ diff })).toEqual(changed);
  });

  test('the users of a removed symbol', async () => {
    edit('web/cart.ts', /export function total[^}]*}\n/, '');
    expect(await shop.text('get_impact')).toMatchInlineSnapshot();
  });

  test('the users of a removed file', async () => {
    shop.write({ 'api/orders.py': null });
    expect(await shop.text('get_impact')).toMatchInlineSnapshot();
  });

  test('a removal that is not applied yet still has its edges', async () => {
    shop.write({ 'web/cart.ts': null });
    const diff = shop.git('diff');
    shop.reset();
    expect((await shop.json('get_impact', { diff })).affected).toMatchObject([
      { id: 'web/page.ts::render', evidence: 'exact' },
    ]);
  });

  test('a renamed file, with a name that git quotes', async () => {
    shop.git('mv', 'web/cart.ts', 'web/panier é.ts');
    const impact = await shop.json('get_impact', { diff: shop.git('diff', '--cached', '-M') });
    expect(impact.changed.map(({ id }) => id)).toEqual(['web/cart.ts', 'web/panier é.ts']);
    expect(impact.affected.map(({ id }) => id)).toEqual(['web/page.ts', 'web/page.ts::render']);
  });

  test('a diff that does not fit, and one of an unknown file, are said to be so', async () => {
    const patch = (path) => `--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-one\n+two\n`;
    const { notes, changed } = await shop.json('get_impact', { diff: patch('web/page.ts') + patch('other.ts') });
    expect(changed.map(({ id }) => id)).toEqual(['web/page.ts']);
    expect(notes).toEqual([
      expect.stringMatching(/^Not in the index.*other.ts$/),
      expect.stringMatching(/does not fit.*page.ts$/),
    ]);
  });
});

describe('a hub', () => {
  const users = Array.from({ length: MAX_FOLLOWED + 5 }, (_, index) => `function user${index}() { hub(); }\n`);
  const shop = indexedRepository({ 'hub.ts': `function hub() { user0(); }\n${users.join('')}` });

  test('is cut, and says so', async () => {
    const { totals, notes } = await shop.json('get_impact', { target: 'hub' });
    expect(totals.by_distance).toEqual([MAX_FOLLOWED + 5, 0, 0]);
    expect(notes).toEqual([expect.stringMatching(/lower bounds.* of 5\.$/)]);
  });
});
