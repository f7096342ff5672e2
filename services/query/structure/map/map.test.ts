import { describe, expect, test } from 'vitest';
import { indexedRepository } from '../../testing/indexed-repository.ts';

const RULES = 24;
const rules = Array.from({ length: RULES }, (_, n) => [
  `src/rules/rule${n}.ts`,
  `import { addTax } from '../tax/tax.ts';\n${'\n'.repeat(n)}export function rule${n}(): number {\n  return addTax(${n});\n}\n`,
]);

const { json, git, write } = indexedRepository({
  'package.json': '{ "name": "shop" }',
  'src/cart/cart.ts': `import { addTax } from '../tax/tax.ts';
import { net } from './net.ts';

export class Cart {
  total(): number {
    return addTax(net());
  }
}
`,
  'src/cart/net.ts': 'export function net(): number {\n  return 1;\n}\n',
  'src/cart/refund.ts': `// @memory:feature:Refunds\n// @memory:connects:Rules\nexport function refund(): void {}\n`,
  'src/cart/cart.test.ts': `import { Cart } from './cart.ts';\n\nnew Cart().total();\n`,
  'src/tax/tax.ts': `import { join } from 'node:path';
import { z } from 'zod';

export function addTax(net: number): number {
  return z.number().parse(join(net));
}
`,
  ...Object.fromEntries(rules),
});

const [CART, TAX, ALL_RULES] = ['cart', 'tax', 'rules'].map((name) => `feature:src/${name}/`);
const idsOf = ({ nodes }, place = 'inside') => nodes.filter((node) => node.place === place).map(({ id }) => id);

describe('get_map', () => {
  test('opens on the first level with a few parts', async () => {
    const map = await json('get_map');
    expect([map.level, ...map.nodes.map(({ name }) => name)]).toEqual(['component', 'Rules', 'Cart', 'Tax']);
  });

  test('folds the tail with a true count, but never the selection', async () => {
    const map = await json('get_map', { within: 'src/rules/rule0.ts' });
    const more = map.nodes.find(({ level }) => level === 'more');
    expect([map.level, map.scope.id, idsOf(map, 'outside')]).toEqual(['module', ALL_RULES, [TAX]]);
    expect(idsOf(map)).toContain('src/rules/rule0.ts');
    expect(idsOf(map).length - 1 + more.folded.total).toBe(RULES);
    expect(map.edges.reduce((sum, { total }) => sum + total, 0)).toBe(RULES * 3);
    expect(idsOf(await json('get_map', { within: 'src/rules/rule0.ts', unfolded: true }))).toHaveLength(RULES);
  });

  test('carries a selection to every level', async () => {
    const within = 'src/cart/cart.ts::Cart.total';
    const trail = ['system:./', 'component:src/cart/', CART, 'src/cart/cart.ts', within, within];
    for (const [at, level] of ['system', 'component', 'feature', 'module', 'function', 'source'].entries()) {
      const map = await json('get_map', { level, within });
      expect(idsOf(map)).toContain(trail[at]);
      expect(map.trail.map(({ id }) => id)).toEqual(trail.slice(0, 5));
      expect((await json('locate_on_map', { level, within, ids: [within] })).places[0].on).toEqual([trail[at]]);
    }
  });

  test.each([
    { level: 'feature', packages: true },
    { level: 'module' },
    { level: 'module', within: ALL_RULES },
    { within: 'src/cart/cart.test.ts' },
    { level: 'function', within: TAX },
    { level: 'source', within: 'addTax' },
  ])('every edge of %j has as many proofs as it counts', async (view) => {
    const { edges } = await json('get_map', view);
    expect(edges.length).toBeGreaterThan(0);
    for (const { from, to, total } of edges)
      expect((await json('get_map_edge', { ...view, from, to })).page.total).toBe(total);
  });

  test('a proof quotes its line, and a declared edge its anchor', async () => {
    const { proofs } = await json('get_map_edge', { level: 'feature', from: CART, to: TAX });
    expect(proofs[0]).toMatchObject({
      path: 'src/cart/cart.ts',
      line: 6,
      verb: 'calls',
      code: 'return addTax(net());',
    });
    const { edges } = await json('get_map', { level: 'feature' });
    expect(edges[0]).toMatchObject({
      from: 'feature:refunds',
      total: 0,
      declared: { path: 'src/cart/refund.ts', line: 2 },
    });
  });

  test('adds outside packages, but not those of the language', async () => {
    expect(idsOf(await json('get_map', { packages: true }), 'outside')).toEqual(['/package/npm:zod']);
  });

  test('marks impact by distance, and counts what has no node', async () => {
    const map = await json('get_map', { level: 'module', within: CART, impact_of: 'net' });
    expect(map.nodes.filter(({ impact }) => impact).map(({ id, impact }) => [id, impact.distance])).toEqual([
      ['src/cart/cart.ts', 1],
    ]);
    expect(map.impact).toEqual({ depth: 3, reached: 2, elsewhere: 1 });
  });

  test('counts a commit once for a part, and links what changes together', async () => {
    for (const n of [1, 2, 3]) {
      write({ 'src/cart/a.ts': `// ${n}\n`, 'src/cart/b.ts': `// ${n}\n`, 'src/tax/rate.ts': `// ${n}\n` });
      git('add', '-A');
      git('commit', '-qm', `change ${n}`);
    }
    const map = await json('get_map', { level: 'feature', churn: true });
    const changesOf = (id) => map.nodes.find((node) => node.id === id).churn.changes;
    expect(changesOf(CART) - changesOf(ALL_RULES)).toBe(3);
    expect(map.co_changes).toMatchObject([{ from: CART, to: TAX, total: 2 }]);
  });
});

describe('edit_grouping', () => {
  const edit = async (edit) => json('edit_grouping', { revision: (await json('list_features')).revision, edit });
  const features = async () =>
    (await json('list_features')).features.map(({ name, files }) => `${name} ${files}`).sort();

  test('each edit takes effect, and undo walks back through them all', async () => {
    const net = ['src/cart/net.ts'];
    const states = [await features()];
    for (const [change, gone, come] of [
      [{ kind: 'create', level: 'feature', name: 'Sums', members: net }, 'Cart 5', 'Sums 1'],
      [{ kind: 'rename', id: 'feature:sums', name: 'Totals' }, 'Sums 1', 'Totals 1'],
      [{ kind: 'move', members: net, to: TAX }, 'Totals 1', 'Tax 3'],
      [{ kind: 'merge', groups: [TAX], into: CART }, 'Tax 3', 'Cart 7'],
      [{ kind: 'reset', groups: [CART] }, 'Cart 7', 'Tax 2'],
    ]) {
      await edit(change);
      const now = await features();
      expect([states.at(-1).includes(gone), now.includes(gone), now.includes(come)]).toEqual([true, false, true]);
      states.push(now);
    }
    for (const state of states.slice(0, -1).reverse()) {
      await edit({ kind: 'undo' });
      expect(await features()).toEqual(state);
    }
    expect(await json('get_map')).toMatchObject({ revision: 'r0', edited: [], can_undo: false });
  });

  test('a feature that moves twice is in one component', async () => {
    await edit({ kind: 'create', level: 'component', name: 'Money', members: [TAX] });
    await edit({ kind: 'move', members: [TAX], to: 'component:src/cart/' });
    const map = await json('get_map', { level: 'component' });
    expect([map.nodes.map(({ name }) => name), map.edited]).toEqual([['Rules', 'Cart'], ['component:src/cart/']]);
  });

  test.each([
    [{ kind: 'rename', id: CART, name: 'tax' }, 'has that name'],
    [{ kind: 'move', members: ['src/cart/refund.ts::refund'], to: TAX }, 'The anchor at src/cart/refund.ts:1'],
    [{ kind: 'merge', groups: ['feature:refunds'], into: TAX }, 'Anchors in the code declare'],
    [{ kind: 'move', members: [CART], to: TAX }, 'There is no file or symbol'],
  ])('refuses %j', async (change, message) => {
    await expect(edit(change)).rejects.toThrow(message);
  });
});

describe('files of one name', () => {
  const { json } = indexedRepository({
    'src/clients/pay.ts': '// @memory:feature:Paying\nexport const charge = () => 1;\n',
    'src/events/pay.ts': '// @memory:feature:Paying\nexport const paid = () => 1;\n',
    'src/pay.ts': `import { charge } from './clients/pay.ts';\n\nexport const pay = () => charge();\n`,
  });

  test('are told apart on a card, and from a neighbour', async () => {
    const { nodes } = await json('get_map', { level: 'feature' });
    expect(nodes.find(({ id }) => id === 'feature:paying').holds).toEqual(['clients/pay.ts', 'events/pay.ts']);
    const functions = await json('get_map', { level: 'function', within: 'src/pay.ts' });
    expect(functions.nodes.map(({ name }) => name)).toEqual(['pay', 'clients/pay.ts']);
  });
});
