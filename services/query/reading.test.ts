import { expect, test } from 'vitest';
import { indexedRepository } from './testing/indexed-repository.ts';
import { SHOP } from './testing/shop.ts';

const shop = indexedRepository({
  ...SHOP,
  'notes.md': `Été\n\n${'word '.repeat(100)}NEEDLE${' word'.repeat(100)}\n${'a'.repeat(80)}!\n\u001b[31mred`,
  'api/broken.py': 'def fine():\n    pass\n\ndef (:\n',
});

test('a hit has its range, signature, summary and callers', async () => {
  expect(await shop.text('query_codebase', { query: 'formatPrice', top_k: 1 })).toMatchInlineSnapshot();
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
  expect(range).toMatchInlineSnapshot();
  expect(await shop.text('get_source', { path: 'web/page.ts:3-5' })).toBe(range);
  expect(await shop.text('get_source', { ids: ['web/cart.ts::total', 'DiskStore.save'] })).toMatchInlineSnapshot();
});

test('source cannot steer a terminal', async () => {
  expect(await shop.text('get_source', { path: 'notes.md', start_line: 5 })).toContain('5\t\uFFFD[31mred');
});

test('outlines of files and of a folder', async () => {
  expect(await shop.text('get_file_summary', { path: 'api/stores.py' })).toMatchInlineSnapshot();
  expect(await shop.text('get_file_summary', { path: 'web/cart.ts' })).toMatchInlineSnapshot();
  expect(await shop.text('get_file_summary', { path: 'tools/main.go' })).toMatchInlineSnapshot();
  expect(await shop.text('get_file_summary', { path: '.' })).toMatchInlineSnapshot();
});

test('text matches name their symbol', async () => {
  expect(await shop.text('search_text', { pattern: '.save(' })).toMatchInlineSnapshot();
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

test('a long line is trimmed around its match', async () => {
  const { matches } = await shop.json('search_text', { pattern: 'NEEDLE' });
  expect(matches[0].text).toMatch(/^….{40,60}NEEDLE.{90,110}…$/);
});

test('neighbours', async () => {
  expect(await shop.text('get_related', { target: 'DiskStore' })).toMatchInlineSnapshot();
  expect(await shop.text('get_related', { target: 'web/page.ts::render', depth: 2 })).toMatchInlineSnapshot();
});

test('shortest paths', async () => {
  expect(await shop.text('get_related', { target: 'test_place', to: 'DiskStore.save' })).toMatchInlineSnapshot();
  const connection = async (target, to) => (await shop.json('get_related', { target, to })).connection;
  expect(await connection('formatPrice', 'web/page.ts::render')).toBe('backward');
  expect(await connection('labels', 'badge')).toBe('mixed');
  expect(await connection('labels', 'place')).toBe('none');
});

test('status names what is incomplete', async () => {
  const status = await shop.json('get_status');
  expect(status.incomplete).toEqual([{ path: 'api/broken.py', status: 'partial', reason: expect.any(String) }]);
  expect(status.unresolved_imports).toEqual([{ path: 'web/cart.ts', line: 7, specifier: './missing' }]);
  expect(status.text_only).toEqual({ '.go': 1, '.vue': 1 });
});

test('repositories', async () => {
  await shop.json('get_status');
  expect((await shop.json('list_repos')).repositories).toMatchObject([
    { name: 'shop', root: shop.root, current: true, branch: 'main' },
  ]);
  await expect(shop.json('list_repos', { repo: 'other' })).rejects.toMatchObject({ code: 'not_found' });
});
