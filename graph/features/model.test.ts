import { expect, test } from 'vitest';
import { Grouping, namedId } from './model.ts';

const group = (id, fields) => ({ id, level: id.split(':')[0], children: [], members: [], ...fields });

test('the innermost claim decides which feature holds a symbol', () => {
  const grouping = new Grouping(
    [
      group('system:s', { children: ['component:c'] }),
      group('component:c', { parent: 'system:s', children: ['feature:a', 'feature:b'] }),
      group('feature:a', { parent: 'component:c', members: ['a.b.ts'] }),
      group('feature:b', { parent: 'component:c', members: ['a.b.ts::Cart'] }),
    ],
    'r0',
  );
  const above = (id, level = 'feature') => grouping.above(id, level).map((each) => each.id);
  expect(above('a.b.ts::Cart.add')).toEqual(['feature:b']);
  expect(above('a.b.ts::Carts')).toEqual(['feature:a']);
  expect(above('a.b.ts', 'system')).toEqual(['system:s']);
  expect(above('other.ts')).toEqual([]);
  expect(grouping.below(grouping.systems[0], 'feature')).toEqual(grouping.features);
});

test('names that differ in case or punctuation are one name', () => {
  const ids = ['OrderExport', 'order export', 'Order_Export!'].map((name) => namedId('feature', name));
  expect(new Set(ids)).toEqual(new Set(['feature:order-export']));
});
