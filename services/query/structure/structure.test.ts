import { afterEach, describe, expect, test } from 'vitest';
import { indexedRepository } from '../testing/indexed-repository.ts';

const body =
  'const first = items.filter(Boolean);\n  const second = first.map(String);\n  const third = second.sort();\n  return third.join(", ");';

const { write, reset, json, text } = indexedRepository({
  'package.json': JSON.stringify({
    name: 'shop',
    description: 'Sells things to people',
    bin: { shop: 'dist/main.js' },
    exports: { '.': './dist/index.js', './dist/*': './dist/*' },
  }),
  'src/index.ts': `export * from './cart/cart.ts';\n`,
  'src/main.ts': `import { Cart } from './cart/cart.ts';\n\nnew Cart().total();\n`,
  'src/cart/cart.ts': `import { addTax } from '../tax/tax.ts';
import { refund } from './refund.ts';

export class Cart {
  total(): number {
    return addTax(this.net());
  }
  net(): number {
    return refund();
  }
}

export function forUsers(): void {}
`,
  'src/cart/refund.ts': `import { addTax } from '../tax/tax.ts';

// @memory:feature:Refunds
// @memory:connects:Cart, Ledger
export function refund(): number {
  return addTax(-1);
}

export function forgotten(items: string[]): string {
  ${body}
}

export function inConfig(): void {}
`,
  'src/tax/tax.ts': `import type { Cart } from '../cart/cart.ts';
import { z } from 'zod';

export function addTax(net: number, _cart?: Cart): number {
  return z.number().parse(net) * 1.2;
}

export function copied(items: string[]): string {
  ${body}
}

declare global {
  interface Window {
    tax: number;
  }
}
`,
  'src/tax/tax.test.ts': `import { copied } from './tax.ts';\n\ntest('copies', () => copied([]));\n`,
  'src/jobs/a.py': 'from . import b\n',
  'src/jobs/b.py':
    'class B:\n    @property\n    def a(self):\n        from . import a\n\n    @a.setter\n    def a(self, value):\n        pass\n',
  'src/jobs/visit.py': `import ast


class _Walker(ast.NodeVisitor):
    def _hook(self):
        pass


def _on_paid():
    pass


def _dead():
    _dead()


_Walker()
globals()["_on_" + "paid"]()
`,
  'src/jobs/run.py': 'from . import visit\n\nif __name__ == "__main__":\n    print(visit)\n',
  'examples/demo.ts': `import { Cart } from '../src/cart/cart.ts';\n\nnew Cart();\n`,
  'hooks.yaml': 'after: inConfig\n',
});

afterEach(reset);

describe('get_architecture', () => {
  test('describes the product, and only counts the rest', async () => {
    const answer = await json('get_architecture');
    expect(answer.subject).toMatchObject({ name: 'shop', files: 9, description: { text: 'Sells things to people' } });
    expect(answer.aside.map(({ role, files }) => [role, files])).toEqual([
      ['test', 1],
      ['example', 1],
      ['other', 2],
    ]);
    expect(answer.parts.map(({ name }) => name).sort()).toEqual(['Cart', 'Jobs', 'Shop: main', 'Tax']);
    expect(answer.entry_points.items.map(({ id, kind }) => `${kind} ${id}`)).toEqual([
      'command src/main.ts',
      'main src/jobs/run.py',
      'export src/index.ts',
    ]);
    expect(answer.packages.items).toEqual([{ name: 'npm:zod', importers: 1 }]);
  });

  test('drills into a component or a folder, and follows an edit', async () => {
    expect((await json('get_architecture', { part: 'Cart' })).parts.map(({ id }) => id)).toEqual([
      'feature:src/cart/',
      'feature:refunds',
    ]);
    write({ 'src/tax/rates.ts': 'export const RATE = 1;\n' });
    const folder = await json('get_architecture', { part: 'src/tax' });
    expect(folder.parts.map(({ id }) => id)).toEqual(['src/tax/tax.ts', 'src/tax/rates.ts']);
    expect(folder.used_by.items.map(({ name }) => name)).toEqual(['Cart']);
  });

  test('keeps to the smallest budget, and offers names for an unknown part', async () => {
    expect(Buffer.byteLength(await text('get_architecture', { budget: 1000 }))).toBeLessThan(1000);
    expect(await text('get_architecture', { part: 'Refund policy' })).toContain('feature:refunds (Feature)');
    expect(await text('get_architecture', { part: 'taxation' })).toContain('component:src/tax/ (Component)');
  });
});

describe('analyze_graph', () => {
  const analyze = (analysis, more) => json('analyze_graph', { analysis, ...more });

  test('tells type-only and lazy cycles from those that run on loading', async () => {
    const kinds = async () => (await analyze('cycles')).cycles.map(({ kind, files }) => `${kind} ${files}`);
    expect(await kinds()).toEqual(['lazy 2', 'type 3']);
    write({ 'src/tax/tax.ts': `import { Cart } from '../cart/cart.ts';\nexport const addTax = () => new Cart();\n` });
    expect(await kinds()).toEqual(['eager 3', 'lazy 2']);
  });

  test('is sure of unused code only when nothing else can reach it', async () => {
    const { unused } = await analyze('unused');
    expect(Object.fromEntries(unused.map(({ name, doubt }) => [name, doubt ?? 'sure']))).toEqual({
      forgotten: 'sure',
      _dead: 'sure',
      forUsers: expect.stringContaining('public'),
      B: expect.stringContaining('public'),
      inConfig: 'its name also occurs in hooks.yaml',
      _hook: expect.stringContaining('ast.NodeVisitor'),
      _on_paid: expect.stringContaining('from parts'),
      Window: expect.stringContaining('declaration'),
    });
  });

  test('finds a body under two names', async () => {
    const { duplicates } = await analyze('duplicates');
    expect(duplicates.map(({ copies }) => copies.map(({ name }) => name))).toEqual([['forgotten', 'copied']]);
  });

  test('ranks, clusters and couples files', async () => {
    expect((await analyze('betweenness')).ranked[0].path).toBe('src/cart/cart.ts');
    const reached = (await analyze('entry_rank')).ranked.map(({ path }) => path);
    expect(reached).toContain('src/jobs/visit.py');
    expect(reached).not.toContain('src/jobs/a.py');
    const { clusters } = await analyze('clusters');
    expect(clusters.map(({ files }) => files.toSorted())).toContainEqual(['src/jobs/a.py', 'src/jobs/b.py']);
    expect((await analyze('triples')).triples).toMatchObject([
      { files: ['src/cart/cart.ts', 'src/cart/refund.ts', 'src/tax/tax.ts'], circular: true },
    ]);
    const { coupling } = await analyze('coupling', { target: 'src/cart', to: 'src/tax' });
    expect([coupling.forward.calls, coupling.backward.calls]).toEqual([2, 0]);
  });
});

describe('features', () => {
  test('a trace follows its own calls, and stops where they leave', async () => {
    const { steps } = await json('get_feature_trace', { feature: 'Cart.total' });
    expect(steps.map(({ depth, path, line, id, leaves_for }) => [depth, `${path}:${line}`, id, leaves_for])).toEqual([
      [0, 'src/cart/cart.ts:5', 'src/cart/cart.ts::Cart.total', undefined],
      [1, 'src/cart/cart.ts:6', 'src/cart/cart.ts::Cart.net', undefined],
      [2, 'src/cart/cart.ts:9', 'src/cart/refund.ts::refund', 'Refunds'],
      [1, 'src/cart/cart.ts:6', 'src/tax/tax.ts::addTax', 'Tax'],
    ]);
  });

  test('an anchor declares a feature and its connections', async () => {
    const trace = await text('get_feature_trace', { feature: 'refunds' });
    expect(trace).toContain('Refunds [declared]');
    expect(trace).toContain('Cart (declared at src/cart/refund.ts:4, no code shows it)');
    expect(trace).toContain('name no one feature (1): Ledger');
  });

  test('a call to the base method leads to no override of it', async () => {
    const method = (name, base, line) => `class ${name}${base}:\n    def run(self):\n        ${line}\n\n`;
    const classes = [
      method('Base', '', 'pass'),
      method('One', '(Base)', 'super().run()'),
      method('Two', '(Base)', 'pass'),
    ];
    write({ 'src/jobs/kinds.py': `${classes.join('')}def start(job: Base):\n    job.run()\n` });
    const namesFrom = async (name) =>
      (await json('get_feature_trace', { feature: `src/jobs/kinds.py::${name}` })).steps.map(
        ({ id }) => id.split('::')[1],
      );
    expect(await namesFrom('One.run')).toEqual(['One.run', 'Base.run']);
    expect(await namesFrom('start')).toContain('Two.run');
  });

  test.each(['component:src/cart/', 'src/cart'])('traces the component %s as a whole', async (name) => {
    const { feature, steps, uses, notes, entry_points } = await json('get_feature_trace', { feature: name });
    expect(feature.id).toBe('component:src/cart/');
    expect(entry_points.map(({ id }) => id)).toContain('src/cart/cart.ts::Cart.total');
    expect(entry_points.map(({ id }) => id)).not.toContain('src/cart/refund.ts::refund');
    expect(notes[0]).toContain('Its features (2): feature:src/cart/, feature:refunds');
    expect(uses.map(({ to }) => to)).toEqual(['component:src/tax/']);
    expect(new Set(steps.filter(({ leaves_for }) => leaves_for).map(({ id }) => id))).toEqual(
      new Set(['src/tax/tax.ts::addTax']),
    );
  });

  test.each(['feature', 'component', 'module'])(
    'each relation of a %s counts the edges that prove it',
    async (level) => {
      const { relations } = await json('get_project_graph', { level, budget: 100_000 });
      expect(relations.length).toBeGreaterThan(2);
      for (const { from, to, imports, calls, others } of relations) {
        expect((await json('get_relation', { from, to })).totals).toEqual({ imports, calls, others });
      }
    },
  );

  test('a selection maps up and down', async () => {
    const at = async (level, within) => (await json('get_project_graph', { level, within })).nodes;
    const ids = async (level, within) => (await at(level, within)).map(({ id }) => id);
    expect(await ids('system', 'refund')).toEqual(['system:./']);
    expect(await ids('feature', 'src/cart/refund.ts')).toEqual(['feature:src/cart/', 'feature:refunds']);
    expect(await ids('function', 'Refunds')).toEqual(['src/cart/refund.ts::refund']);
    expect((await at('source', 'Cart.net'))[0].code).toBe('  net(): number {\n    return refund();\n  }');
  });

  test('saving regroups, is refused when outdated, and changes no edge', async () => {
    const edges = async () => (await json('get_project_graph', { level: 'module' })).relations;
    const before = await edges();
    const groups = [
      { name: 'Pricing', members: ['src/tax', 'Cart.total'], description: 'What things cost' },
      { level: 'component', name: 'Money', members: ['Pricing', 'Refunds'] },
      { id: 'feature:src/jobs/', name: 'Nightly work' },
    ];
    const { revision } = await json('save_features', { revision: 'r0', groups });
    await expect(json('save_features', { revision: 'r0', groups })).rejects.toThrow('outdated');
    const list = await text('list_features');
    expect(list).toContain('feature:pricing Pricing [by an agent] (2 files, 22 lines): What things cost');
    expect(list).toContain('Nightly work [named by an agent]');
    expect(list).not.toContain('feature:src/tax/');
    expect((await json('get_architecture', { part: 'Money' })).parts).toHaveLength(2);
    expect(await edges()).toEqual(before);

    write({ 'src/cart/cart.ts': null });
    expect(await text('get_feature_trace', { feature: 'Pricing' })).toContain('gone (1): src/cart/cart.ts::Cart.total');
    const remove = ['feature:pricing', 'component:money', 'feature:src/jobs/'];
    expect((await json('save_features', { revision, remove })).revision).toBe('r0');
  });
});
