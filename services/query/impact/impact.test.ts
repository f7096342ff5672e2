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
    expect(await shop.text('get_impact', { target: 'formatPrice' })).toMatchInlineSnapshot(`
      "Impact of web/money.ts:2-4 Function formatPrice
      Within depth 3: 5 dependents in 3 files (4 at distance 1, 1 at distance 2); 1 test file; 1 unresolved site of the same name (heuristic).

      Test files to run (1):
      web/page.test.ts:4 renders the total. Really calls render -> total -> formatPrice [exact]

      Distance 1 (4):
      web/cart.ts:10 total calls formatPrice [exact]
      web/cart.ts:14 labels references formatPrice [exact]
      web/cart.ts:18 badge calls formatPrice (via alias showPrice) [exact]
      web/money.ts:6 showPrice is an alias of formatPrice [exact]

      Distance 2 (1):
      web/page.ts:4 render calls total -> formatPrice [exact]

      Heuristic (1; unresolved, the name matches, not followed):
      web/cart.ts:22 guess uses formatPrice"
    `);
  });

  test('an override, to a depth', async () => {
    expect(await shop.text('get_impact', { target: 'DiskStore.save', depth: 1 })).toMatchInlineSnapshot(`
      "Impact of api/stores.py:16-17 Method DiskStore.save
      Within depth 1: 2 dependents in 2 files (2 at distance 1); no tests found.
      The users of 2 symbols at distance 1 were not followed; a greater depth may find more.

      Distance 1 (2):
      api/orders.py:5 place calls DiskStore.save (via base Store.save) [inferred]
      api/stores.py:24 CachedStore.save overrides DiskStore.save [exact]"
    `);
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
    expect(await shop.text('get_impact')).toMatchInlineSnapshot(`
      "Impact of the working tree's changes against HEAD (there are none)
      Within depth 3: no dependents found outside tests; no tests found."
    `);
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
    [
      'a field that a method assigns',
      'api/stores.py',
      'name = name',
      'name = None',
      ['api/stores.py::Store.__init__', 'api/stores.py::Store.name'],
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

  test('a changed import reaches the symbols that use its name, and no others', async () => {
    const body = 'export function one() {\n  return a();\n}\nexport function two() {\n  return b();\n}\n';
    const write = (names) => shop.write({ 'web/pair.ts': `import {\n  ${names},\n  b,\n} from 'lib';\n${body}` });
    shop.write({ 'web/use.ts': "import { one } from './pair';\nexport const top = () => one();\n" });
    const diff = '--- a/web/pair.ts\n+++ b/web/pair.ts\n@@ -2 +2 @@\n-  a,\n+  c as a,\n';
    for (const names of ['a', 'c as a']) {
      write(names);
      const { changed, affected } = await shop.json('get_impact', { diff });
      expect(changed.map(({ id }) => id)).toEqual(['web/pair.ts', 'web/pair.ts::one']);
      expect(affected.map(({ id }) => id)).toEqual(['web/use.ts::top']);
    }
  });

  test('the users of a removed symbol', async () => {
    edit('web/cart.ts', /export function total[^}]*}\n/, '');
    expect(await shop.text('get_impact')).toMatchInlineSnapshot(`
      "Impact of the working tree's changes against HEAD (1 file)
      Within depth 3: 2 dependents in 1 file (2 at distance 1); 1 test file.
      Uses of what was removed are matched by name and import, so they are marked heuristic.

      Starting from (1):
      web/cart.ts:9-11 Function total (removed)

      Test files to run (1):
      web/page.test.ts:4 renders the total. Really calls render -> total [heuristic]

      Distance 1 (2):
      web/page.ts:1 references total [heuristic]
      web/page.ts:4 render calls total [heuristic]"
    `);
  });

  test('the users of a removed file', async () => {
    shop.write({ 'api/orders.py': null });
    expect(await shop.text('get_impact')).toMatchInlineSnapshot(`
      "Impact of the working tree's changes against HEAD (1 file)
      Within depth 3: no dependents found outside tests; 1 test file.
      Uses of what was removed are matched by name and import, so they are marked heuristic.

      Starting from (1):
      api/orders.py:1-17 File (removed)

      Test files to run (1):
      tests/test_orders.py:1 imports api/orders.py [heuristic] (+1 more here)"
    `);
  });

  test('the users of a removed module that was taken from its package', async () => {
    shop.write({ 'api/orders.py': null, 'jobs.py': 'from api import orders\n\ndef run():\n    orders.place(1, 2)\n' });
    const { affected } = await shop.json('get_impact', { diff: shop.git('diff') });
    expect(affected.map(({ id }) => id)).toEqual(['jobs.py', 'jobs.py::run']);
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

describe('a class that marks its own method', () => {
  const shop = indexedRepository({
    'model.py': 'class Model:\n    def save(self): pass\n    save.alters_data = True\n\nclass User(Model): pass\n',
  });

  test('does not pass the change on to its subclasses', async () => {
    const { affected } = await shop.json('get_impact', { target: 'Model.save' });
    expect(affected.map(({ id }) => id)).toEqual(['model.py::Model']);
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
