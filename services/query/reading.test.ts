import { expect, onTestFinished, test } from 'vitest';
import { indexedRepository } from './testing/indexed-repository.ts';
import { SHOP } from './testing/shop.ts';

const shop = indexedRepository({
  ...SHOP,
  'notes.md': `Été\n\n${'word '.repeat(100)}NEEDLE${' word'.repeat(100)}\n${'a'.repeat(80)}!\n\u001b[31mred`,
  'api/broken.py': 'def fine():\n    pass\n\ndef (:\n',
});

test('a hit has its range, signature, summary and callers', async () => {
  expect(await shop.text('query_codebase', { query: 'formatPrice', top_k: 1 })).toMatchInlineSnapshot(`
    "1. web/money.ts:2-4 Function formatPrice
       export function formatPrice(cents: number): string
       Formats cents for people.
       called by total (web/cart.ts:10)

    Shown 1-1 of 9. For more, repeat with offset 1."
  `);
});

test('hits are filtered by path, kind and language, and explained', async () => {
  const hitsOf = async (input) => (await shop.json('query_codebase', { query: 'render', ...input })).hits;
  expect((await hitsOf({ language: 'Python' }))[0].id).toBe('api/orders.py::render');
  expect(new Set((await hitsOf({ path: 'web/*.test.ts' })).map((hit) => hit.path))).toEqual(
    new Set(['web/page.test.ts']),
  );
  expect(new Set((await hitsOf({ kind: 'File' })).map((hit) => hit.type))).toEqual(new Set(['File']));
  expect((await hitsOf({ explain: true }))[0].reasons).not.toHaveLength(0);
});

test('source by range and by ids', async () => {
  const range = await shop.text('get_source', { path: 'web/page.ts', start_line: 3, end_line: 99 });
  expect(range).toMatchInlineSnapshot(`
    "web/page.ts:1-5 File
    3	export function render(): string {
    4	  return total(5);
    5	}"
  `);
  expect(await shop.text('get_source', { path: 'web/page.ts:3-5' })).toBe(range);
  expect(await shop.text('get_source', { ids: ['web/cart.ts::total', 'DiskStore.save'] })).toMatchInlineSnapshot(`
    "web/cart.ts:9-11 Function total
    9	export function total(cents: number): string {
    10	  return formatPrice(cents + TAX_RATE);
    11	}

    api/stores.py:16-17 Method DiskStore.save
    16	    def save(self, order):
    17	        return super().save(order)"
  `);
});

test('source cannot steer a terminal', async () => {
  expect(await shop.text('get_source', { path: 'notes.md', start_line: 5 })).toContain('5\t\uFFFD[31mred');
});

test('outlines of files and of a folder', async () => {
  expect(await shop.text('get_file_summary', { path: 'api/stores.py' })).toMatchInlineSnapshot(`
    "api/stores.py: python, 25 lines, 9 symbols, 1 import, imported by 2 files
    Where orders are kept.

    Symbols:
    5-12 class Store -- Keeps orders.
      8-9 def __init__(self, name)
      9 self.name = name
      11-12 def save(self, order)
    15-17 class DiskStore(Store)
      16-17 def save(self, order)
    20-25 class CachedStore(DiskStore)
      21-22 def __init__(self)
      24-25 def save(self, order)

    Imports:
    2 os (outside)"
  `);
  expect(await shop.text('get_file_summary', { path: 'web/cart.ts' })).toMatchInlineSnapshot(`
    "web/cart.ts: typescript, 23 lines, 4 symbols, 3 imports, imported by 1 file
    Defines total, labels, badge, guess.

    Symbols:
    9-11 export function total(cents: number): string
    13-15 export function labels(prices: number[]): string[]
    17-19 export function badge(): string
    21-23 export function guess(thing: any): string

    Imports:
    1 ./index -> web/index.ts
    6 react (outside)
    7 ./missing (unresolved)"
  `);
  expect(await shop.text('get_file_summary', { path: 'tools/main.swift' })).toMatchInlineSnapshot(`
    "tools/main.swift: swift, 3 lines, 0 symbols, 0 imports, imported by 0 files

    Could not tell for 1 file:
    tools/main.swift (indexed as text only)"
  `);
  expect(await shop.text('get_file_summary', { path: '.' })).toMatchInlineSnapshot(`
    "./: 14 files, 110 lines (python, typescript, markdown, swift, text)
    api/ (4 files)
      __init__.py (1 line)
      broken.py (4 lines)
      orders.py (17 lines)
      stores.py (25 lines)
    tests/ (1 file)
      test_orders.py (5 lines)
    tools/ (1 file)
      main.swift (3 lines)
    web/ (6 files)
      Price.astro (1 line)
      cart.ts (23 lines)
      index.ts (1 line)
      money.ts (12 lines)
      page.test.ts (5 lines)
      page.ts (5 lines)
    README.md (3 lines) -- Shop: Sells things at a fair price.
    notes.md (5 lines) -- Été"
  `);
});

test('text matches name their symbol', async () => {
  expect(await shop.text('search_text', { pattern: '.save(' })).toMatchInlineSnapshot(`
    "3 matching lines in 2 files:
    api/orders.py:5 place | return store.save(order)
    api/stores.py:17 DiskStore.save | return super().save(order)
    api/stores.py:25 CachedStore.save | return super().save(order)"
  `);
});

test.each([
  [{ pattern: 'été' }, []],
  [{ pattern: 'éTÉ', ignore_case: true }, [1]],
  [{ pattern: 'n.edle', ignore_case: true }, []],
  [{ pattern: 'n.edle', ignore_case: true, regex: true }, [3]],
  [{ pattern: '^$', regex: true }, [2]],
  [{ pattern: '^(a+)+$', regex: true }, []],
  [{ pattern: 'red' }, [5]],
])('%j matches lines %j', async (input, lines) => {
  const { matches } = await shop.json('search_text', { ...input, path: '*.md' });
  expect(matches.filter(({ path }) => path === 'notes.md').map(({ line }) => line)).toEqual(lines);
});

test('text that could not be decoded is a blind spot of a search, and a binary file is none', async () => {
  const wide = Buffer.from('let NEEDLE = 1;', 'utf16le');
  shop.write({ 'wide/a.ts': wide, 'wide/b.txt': wide, 'wide/c.dat': Buffer.of(0, 255, 0, 0) });
  onTestFinished(() => shop.write({ 'wide/a.ts': null, 'wide/b.txt': null, 'wide/c.dat': null }));
  const { blind_spots } = await shop.json('search_text', { pattern: 'NEEDLE' });
  expect(blind_spots.files.map(({ path }) => path)).toEqual(['wide/a.ts', 'wide/b.txt']);
});

test('a long line is trimmed around its match', async () => {
  const { matches } = await shop.json('search_text', { pattern: 'NEEDLE' });
  expect(matches[0].text).toMatch(/^….{40,60}NEEDLE.{90,110}…$/);
});

test('neighbours', async () => {
  expect(await shop.text('get_related', { target: 'DiskStore' })).toMatchInlineSnapshot(`
    "api/stores.py:15-17 Class DiskStore: 1 outgoing, 3 incoming, 1 member

    Outgoing:
    api/stores.py:15 extends Store (api/stores.py:5) [exact]

    Members:
    api/stores.py:16-17 Method DiskStore.save

    Incoming:
    api/stores.py:20 CachedStore extends it [exact]
    api/orders.py:9 open_disk calls it [exact]
    api/orders.py:1 imports it [exact]"
  `);
  expect(await shop.text('get_related', { target: 'web/page.ts::render', depth: 2 })).toMatchInlineSnapshot(`
    "web/page.ts:3-5 Function render: 3 outgoing, 2 incoming

    Outgoing:
    web/page.ts:4 calls total (web/cart.ts:9) [exact]

    Outgoing, distance 2:
    web/cart.ts:10 total calls formatPrice (web/money.ts:2) [exact]
    web/cart.ts:10 total references TAX_RATE (web/money.ts:12) [exact]

    Incoming:
    web/page.test.ts:4 renders the total. Really calls it [exact]
    web/page.test.ts:1 imports it [exact]"
  `);
});

test('shortest paths', async () => {
  expect(await shop.text('get_related', { target: 'test_place', to: 'DiskStore.save' })).toMatchInlineSnapshot(`
    "From tests/test_orders.py:4-5 Function test_place
    To api/stores.py:16-17 Method DiskStore.save
    test_place reaches DiskStore.save:
    tests/test_orders.py:5 test_place calls place (api/orders.py:4) [exact]
    api/orders.py:5 place calls Store.save (api/stores.py:11) [inferred]
    api/stores.py:16 DiskStore.save overrides Store.save (api/stores.py:11) [exact]"
  `);
  const connection = async (target, to) => (await shop.json('get_related', { target, to })).connection;
  expect(await connection('formatPrice', 'web/page.ts::render')).toBe('backward');
  expect(await connection('labels', 'badge')).toBe('mixed');
  expect(await connection('labels', 'place')).toBe('none');
});

test('status names what is incomplete', async () => {
  const status = await shop.json('get_status');
  expect(status.incomplete).toEqual([{ path: 'api/broken.py', status: 'partial', reason: expect.any(String) }]);
  expect(status.unresolved_imports).toEqual([{ path: 'web/cart.ts', line: 7, specifier: './missing' }]);
  expect(status.text_only).toEqual({ '.astro': 1, '.swift': 1 });
});

test('repositories', async () => {
  await shop.json('get_status');
  expect((await shop.json('list_repos')).repositories).toMatchObject([
    { name: 'shop', root: shop.root, current: true, branch: 'main' },
  ]);
  await expect(shop.json('list_repos', { repo: 'other' })).rejects.toMatchObject({ code: 'not_found' });
});
