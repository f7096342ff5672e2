import fc from 'fast-check';
import ignore from 'ignore';
import { expect, test } from 'vitest';
import { matchesPath } from '../contracts/wildcards.ts';
import { DIALECTS } from './ownership/owners.ts';
import { shortlistOf } from './shortlist.ts';

const textOf = (parts: string, maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...parts.split(',')), minLength: 1, maxLength });
const glob = textOf(String.raw`a,b,ab,A,é,.,/,/,*,*,**,**/,?,[ab],[!a],[],[,],[a/b],[[:alpha:]],\a,\[,\ ,\/, `, 5);
const path = fc
  .array(textOf('a,b,ab,B,É,é,a.b,[,], ', 3), { minLength: 1, maxLength: 3 })
  .map((names) => names.join('/'));

test('no glob that matches is left out, as an ignore file or either host reads it', () => {
  const paths = fc.sample(path, { seed: 1, numRuns: 60 });
  let [matching, leftOut] = [0, 0];
  const property = fc.property(fc.uniqueArray(glob, { maxLength: 8 }), (globs) => {
    const readings = globs.map((text) => {
      const rules = Object.values(DIALECTS).flatMap(({ parse }) => parse(text).sections.flat());
      const ignored = ignore({ ignoreCase: true, allowRelativePaths: true }).add(text);
      return [
        { text, matches: (each) => ignored.ignores(each) || ignored.ignores(`${each}/`) },
        ...rules.map((rule) => ({
          text: rule.view.pattern,
          matches: (each) => matchesPath(rule.pattern, each.split('/')),
        })),
      ];
    });
    const all = readings.flat();
    const shortlist = shortlistOf(all, ({ text }) => text);
    for (const each of paths) {
      const [plain, short] = [all, shortlist(each)].map((list) => list.filter(({ matches }) => matches(each)));
      expect(short.map(({ text }) => text)).toEqual(plain.map(({ text }) => text));
      matching += plain.length;
      leftOut += all.length - shortlist(each).length;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 80 });
  expect(Math.min(matching, leftOut)).toBeGreaterThan(1000);
});

test('a path meets only the globs that name it, however many there are', () => {
  const globs = Array.from({ length: 1000 }, (_, n) => [`/src/area${n}/built/`, `*.made${n}`, `*-${n}-*`]).flat();
  expect(shortlistOf([...globs, '*'], String)('src/area7/built/a-9-b.made8')).toEqual([
    '/src/area7/built/',
    '*.made8',
    '*-9-*',
    '*',
  ]);
});
