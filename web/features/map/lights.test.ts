import { expect, test } from 'vitest';
import { labelsOf } from './lights.ts';

const fileOf = (id) => (id === 'gone' ? [] : [id.split('::')[0]]);

test('steps keep their numbers on the nodes that hold them, and an earlier light wins', () => {
  const steps = { ids: ['a::1', 'a::2', 'b::1', 'gone', 'a::3', 'c::1'] };
  const labels = labelsOf([{ ids: ['c::2'], label: 'who_calls' }, steps], fileOf);
  expect(Object.fromEntries(labels)).toEqual({ a: '1–2, 5', b: '3', c: 'who_calls' });
});
