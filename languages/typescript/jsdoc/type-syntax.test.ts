import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withoutPlaces } from '../../../tests/testing/rewriting.ts';
import { parseType } from './type-syntax.ts';

test("a type in Closure's notation is read as the same type in TypeScript's", () => {
  const { pair } = fc.letrec((inner) => {
    const both = (closure, typescript) =>
      fc.tuple(inner('pair'), inner('pair')).map(([a, b]) => [closure(a[0], b[0]), typescript(a[1], b[1])]);
    return {
      pair: fc.oneof(
        { maxDepth: 2 },
        fc.constantFrom(
          ['Cart', 'Cart'],
          ['?Cart', 'Cart'],
          ['!a.Object', 'a.Object'],
          ['String', 'string'],
          ['*', 'any'],
        ),
        both(
          (a, b) => `Object.<${a}, ${b}>`,
          (a, b) => `Record<${a}, ${b}>`,
        ),
        both(
          (a, b) => `{a: ${a}, b: Array.<${b}>}`,
          (a, b) => `{a: ${a}, b: Array<${b}>}`,
        ),
        both(
          (a, b) => `function(${a}, Cart=): ${b}`,
          (a, b) => `(p0: ${a}, p1: Cart) => ${b}`,
        ),
      ),
    };
  });
  const property = fc.property(pair, ([closure, typescript]) => {
    expect(parseType(typescript)).toBeDefined();
    expect(withoutPlaces(parseType(closure)), closure).toEqual(withoutPlaces(parseType(typescript)));
  });
  fc.assert(property, { seed: 5, numRuns: 200 });
});
