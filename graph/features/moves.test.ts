import { join } from 'node:path';
import { expect, test } from 'vitest';
import { indexedRepository } from '../../services/query/testing/indexed-repository.ts';

const shop = indexedRepository({
  'src/tax/vat.ts': 'export const vat = () => 20;\n',
  'src/cart.ts': 'export function total() {\n  return 1;\n}\nexport const other = 2;\n',
  'src/old.ts': 'export const old = 3;\n',
  'main.ts': 'export const main = 4;\n',
});

test('derived names do not follow the name of the checkout', async () => {
  const other = join(shop.root, '..', 'second-worktree');
  shop.git('worktree', 'add', '-q', '--detach', other);
  const names = await shop.text('get_project_graph', { level: 'component' });
  expect(names).toContain('Project: cart, main and related');
  expect(await shop.text('get_project_graph', { level: 'component' }, other)).toBe(names);
});

test('saved members follow committed moves, and a removed one is gone', async () => {
  const groups = [{ name: 'Pricing', members: ['src/tax', 'src/cart.ts::total', 'src/old.ts'] }];
  await shop.json('save_features', { revision: 'r0', groups });
  shop.git('mv', 'src/tax', 'src/duties');
  shop.git('mv', 'src/cart.ts', 'src/basket.ts');
  shop.git('rm', '-q', 'src/old.ts');
  // An answer between the move and its commit must not stick.
  await shop.text('get_feature_trace', { feature: 'Pricing' });
  shop.git('commit', '-qm', 'move');
  const { nodes } = await shop.json('get_project_graph', { level: 'function', within: 'Pricing' });
  expect(nodes.map(({ id }) => id).sort()).toEqual(['src/basket.ts::total', 'src/duties/vat.ts::vat']);
  expect(await shop.text('get_feature_trace', { feature: 'Pricing' })).toMatch(/: src\/old\.ts\.?$/m);
});
