import fc from 'fast-check';
import picomatch from 'picomatch';
import { expect, test } from 'vitest';
import { faultOfGlob, wholePathTest } from './globs.ts';

const joined = (parts: string[], separator: string, most: number) =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: most }).map((each) => each.join(separator));

test('matches as a glob library does', () => {
  const glob = joined(['a', 'ab', '*', 'a*', '*b', '*a*b', '?', '[a-b]', '{a,b}', '{a/b,ab}', '**'], '/', 4);
  const path = joined(['a', 'b', 'ab', 'aab', '.a', 'c'], '/', 4);
  fc.assert(
    fc.property(glob, path, (glob, path) => {
      // The library lets a last `/**` match nothing only after some names.
      fc.pre(!glob.endsWith('**'));
      expect(wholePathTest([glob])(path)).toBe(picomatch(glob, { dot: true })(path));
    }),
    { seed: 3, numRuns: 1000 },
  );
});

test.each([
  ['app/[id]/*.ts', 'app/[id]/page.ts', true],
  ['app/(shop)/**', 'app/(shop)/page.ts', true],
  ['src/**', 'src', true],
  ['src/**', 'srcs/a', false],
  [`${'*a'.repeat(30)}*[b]`, 'a'.repeat(250), false],
  [`${'**/a/'.repeat(30)}[b]`, `${'a/'.repeat(250)}c`, false],
])('%s on %s', (glob, path, matches) => {
  expect(faultOfGlob(glob)).toBeUndefined();
  expect(wholePathTest([glob])(path)).toBe(matches);
});

test.each([
  ['{a,b}'.repeat(100), '256 alternatives'],
  ['a'.repeat(1001), '1000 characters'],
  ['+(a|aa)', 'a group or a range'],
  ['{1..9999999}', 'a group or a range'],
])('refuses a costly glob, %#', (glob, fault) => {
  expect(faultOfGlob(glob)).toContain(fault);
});
