import fc from 'fast-check';
import { expect, test } from 'vitest';
import { knotsIn } from './cycles.ts';

test('an arc is in a knot exactly when there is a way back', () => {
  const node = fc.constantFrom(...'abcdefg');
  const property = fc.property(fc.array(fc.record({ from: node, to: node }), { maxLength: 14 }), (arcs) => {
    const leadsBack = (arc) => {
      const reached = new Set([arc.to]);
      for (const each of reached) for (const { from, to } of arcs) if (from === each) reached.add(to);
      return reached.has(arc.from);
    };
    expect(new Set(knotsIn(arcs).flat())).toEqual(new Set(arcs.filter(leadsBack)));
  });
  fc.assert(property, { seed: 1 });
});

test('a long ring does not overflow the stack', () => {
  const ring = Array.from({ length: 30_000 }, (_, at) => ({ from: `${at}`, to: `${(at + 1) % 30_000}` }));
  expect(knotsIn(ring).map(({ length }) => length)).toEqual([30_000]);
});
