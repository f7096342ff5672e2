import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { operationNamed } from '../../contracts/operations/registry.ts';
import { indexedRepository } from './testing/indexed-repository.ts';
import { SHOP } from './testing/shop.ts';

describe('targets', () => {
  const shop = indexedRepository({ ...SHOP, 'web/api.ts': 'export function api() {}\n', 'web/huge.ts': 'x\0' });
  const idOf = async (target, folder) => {
    const answer = await shop.json('get_related', { target }, folder);
    return answer.target?.id ?? answer.miss;
  };

  test.each([
    ['formatPrice', 'web/money.ts::formatPrice'],
    ['formatPrice()', 'web/money.ts::formatPrice'],
    ['DiskStore.save', 'api/stores.py::DiskStore.save'],
    ['Store.save', 'api/stores.py::Store.save'],
    ['api/stores.py::DiskStore.save', 'api/stores.py::DiskStore.save'],
    ['stores.py::DiskStore::save', 'api/stores.py::DiskStore.save'],
    ['api/stores.py:17', 'api/stores.py::DiskStore.save'],
    ['api/stores.py:2', 'api/stores.py'],
    ['api.orders.render', 'api/orders.py::render'],
    ['DiskStore.__init__', 'api/stores.py::Store.__init__'],
    ['api.Store', 'api/stores.py::Store'],
    ['api.stores', 'api/stores.py'],
    ['./web/cart.ts', 'web/cart.ts'],
    ['web\\cart.ts', 'web/cart.ts'],
    ['web/cart', 'web/cart.ts'],
    ['cart.ts', 'web/cart.ts'],
  ])('%s names %s', async (target, id) => {
    expect(await idOf(target)).toBe(id);
  });

  test('a path may be absolute, or start in the folder of the session', async () => {
    expect(await idOf(join(shop.root, 'web', 'cart.ts'))).toBe('web/cart.ts');
    expect(await idOf('../web/cart.ts', join(shop.root, 'api'))).toBe('web/cart.ts');
  });

  test('a title may hold dots and spaces', async () => {
    expect(await idOf('renders the total. Really')).toMatch(/^web\/page.test.ts::.*Really$/);
  });

  test('namesakes are listed, and none is picked', async () => {
    const answer = await shop.json('who_calls', { function: 'render' });
    expect(operationNamed('who_calls').missed(answer)).toBe(true);
    expect(answer.miss.reason).toBe('ambiguous');
    expect(answer.miss.candidates.map(({ id }) => id).sort()).toEqual(['api/orders.py::render', 'web/page.ts::render']);
  });

  test('each candidate of a folder and a symbol with one name names just that one', async () => {
    const { miss } = await shop.json('get_impact', { target: 'api' });
    expect(miss.candidates).toHaveLength(2);
    for (const { id } of miss.candidates) expect((await shop.json('get_impact', { target: id })).miss).toBeUndefined();
  });

  test.each([
    ['formatPrise', 'web/money.ts::formatPrice'],
    ['diskstore.save', 'api/stores.py::DiskStore.save'],
    ['web/old.ts::total', 'web/cart.ts::total'],
    ['web/crat.ts', 'web/cart.ts'],
  ])('the nearest match of %s is %s', async (target, id) => {
    const miss = await idOf(target);
    expect([miss.reason, miss.candidates[0].id]).toEqual(['unknown', id]);
  });

  test('an unknown name points to source that has no symbols', async () => {
    expect(await shop.text('who_calls', { function: 'Reconcile' })).toContain(
      'tools/main.swift (indexed as text only)',
    );
  });

  test.each([
    ['who_calls', { function: 'web/cart.ts' }, 'names the file web/cart.ts, and a symbol is needed'],
    ['get_source', { path: '../secret.txt' }, 'it is outside'],
    ['get_source', { path: 'web/huge.ts' }, 'web/huge.ts was skipped'],
    ['get_source', { path: 'web/page.ts:99' }, 'web/page.ts has 5 lines'],
    ['search_text', { pattern: 'a', path: '*.rb' }, 'matches no indexed file'],
  ])('%s says why it cannot answer %j', async (name, input, reason) => {
    expect(await shop.text(name, input)).toContain(reason);
  });

  test.each([
    ['who_calls', {}, 'who_calls: function is required.'],
    ['who_calls', { function: ' ' }, 'who_calls: function is empty.'],
    ['who_calls', { name: 'x' }, 'who_calls: unknown field "name"; the fields are function, repo, budget, offset.'],
    ['who_calls', 'x', 'who_calls: the input must be an object.'],
    ['query_codebase', { query: 'x', top_k: 0 }, 'query_codebase: top_k: expected number to be >=1.'],
    ['query_codebase', { query: 'x', language: 'cobol' }, 'No indexed file is in "cobol"'],
    ['get_source', {}, 'give a path or ids'],
    ['get_source', { path: 'web/page.ts', start_line: 9 }, 'web/page.ts ends at line 5'],
    ['get_source', { path: 'web/page.ts', start_line: 3, end_line: 2 }, 'before its start'],
    ['get_impact', { target: 'total', base: 'HEAD' }, 'only one of'],
    ['get_impact', { diff: 'hello' }, 'not a unified diff'],
    ['search_text', { pattern: '(', regex: true }, 'not valid RE2'],
    ['export_graph', { cursor: 'x' }, 'The cursor is not'],
  ])('%s refuses %j in one line', async (name, input, message) => {
    await expect(shop.json(name, input)).rejects.toMatchObject({
      code: 'invalid_input',
      message: expect.stringContaining(message),
    });
  });
});

describe('paging', () => {
  const users = Array.from({ length: 70 }, (_, index) => [
    `src/ünit-number-${index}/${index % 3 ? 'user' : 'user.test'}.ts`,
    `import { hub } from '../hub';\nexport function same(thing: any) {\n  hub('é');\n  thing.hub();\n}\nimport './gone';\n`,
  ]);
  const many = Array.from({ length: 150 }, (_, index) => `export function f${index}() {}\n`).join('');
  const shop = indexedRepository({
    'src/hub.ts': `export function hub(text: string) {}\n${many}`,
    ...Object.fromEntries(users),
  });
  const entriesOf = (answer) =>
    Object.values(answer.miss ?? answer)
      .filter((value) => Array.isArray(value) && typeof value[0] === 'object')
      .flat()
      .flatMap((entry) => entry.lines ?? JSON.stringify(entry));

  test.each([
    ['who_calls', { function: 'hub' }],
    ['who_calls', { function: 'same' }],
    ['find_references', { target: 'hub' }],
    ['who_imports', { path: 'src/hub.ts' }],
    ['get_impact', { target: 'hub' }],
    ['get_related', { target: 'hub' }],
    ['get_source', { path: 'src/hub.ts' }],
    ['get_file_summary', { path: 'src/hub.ts' }],
    ['get_file_summary', { path: '.' }],
    ['search_text', { pattern: 'hub(' }],
    ['query_codebase', { query: 'same', top_k: 500 }],
    ['get_status', {}],
  ])('the small pages of %s %j fit, and hold each entry once', async (name, input) => {
    const whole = await shop.json(name, { ...input, budget: 1_000_000 });
    const entries = [];
    let pages = 0;
    for (let offset = 0; offset !== undefined; pages++) {
      const answer = await shop.json(name, { ...input, budget: 1500, offset });
      const text = operationNamed(name).render(answer);
      expect(text).toMatch(/^shop @ [0-9a-f]{10} on main, fresh\n/);
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(1500);
      entries.push(...entriesOf(answer));
      offset = answer.page.next_offset;
      expect(text.includes(`repeat with offset ${offset}.`)).toBe(offset !== undefined);
    }
    expect(pages).toBeGreaterThan(1);
    expect(entries).toHaveLength(whole.page.total);
    expect(entries.sort()).toEqual(entriesOf(whole).sort());
  });

  test('an offset past the end is not taken for "none"', async () => {
    expect(await shop.text('who_calls', { function: 'hub', offset: 500 })).toContain(
      'Nothing at offset 500: the total is 140.',
    );
  });

  test('top_k is met even past the default budget', async () => {
    expect((await shop.json('query_codebase', { query: 'same', top_k: 70 })).hits).toHaveLength(70);
  });

  test('the pages of an export add up to the whole, and stop when the graph changes', async () => {
    const { rows: whole } = await shop.json('export_graph', { budget: 10_000_000 });
    const rows = [];
    let cursor;
    do {
      const page = await shop.json('export_graph', { cursor });
      rows.push(...page.rows);
      cursor = page.next_cursor;
    } while (cursor);
    expect(rows).toEqual(whole);

    const ids = new Set(rows.filter((row) => row.kind === 'node').map((row) => row.id));
    expect(rows.filter((row) => row.kind === 'edge' && !(ids.has(row.from) && ids.has(row.to)))).toEqual([]);
    expect(rows.filter((row) => row.type === 'CONTAINS')).toHaveLength(ids.size - 1);

    const { next_cursor } = await shop.json('export_graph');
    shop.write({ 'src/new.ts': 'export const fresh = 1;\n' });
    await expect(shop.json('export_graph', { cursor: next_cursor })).rejects.toThrow(
      'The graph changed during the export',
    );
  });
});
