import { createTwoFilesPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quoted } from '../../contracts/git-names.ts';
import { holds, patchesOf, versionOn } from './patches.ts';

const pick = fc.constantFrom;

test('any diff gives back its path, and either version from the other', () => {
  const name = fc.string({ unit: pick(...'ab "\\é\t'), maxLength: 4 }).map((each) => `src/${each}.ts`);
  // Content that looks like a part of a diff.
  const lines = fc.array(pick('a', 'b', '', ' ', '-- a/c', '++ b/c', '@@ -1 +1 @@', 'diff --git a/c b/c', '\\ c'));
  const context = { pathsFor: (typed) => [typed], tree: { file: () => undefined } };
  const property = fc.property(name, lines, lines, fc.nat(3), pick('\n', '\r\n'), (path, old, now, around, end) => {
    const [before, after] = [old, now].map((each) => each.map((line) => `${line}\n`).join(''));
    fc.pre(before !== after);
    const hunks = createTwoFilesPatch('a', 'b', before, after, '', '', { context: around }).replace(/^[^]*?\n@@/, '@@');
    const [a, b] = [quoted(`a/${path}`), quoted(`b/${path}`)];
    const patches = patchesOf(context, `diff --git ${a} ${b}\n--- ${a}\n+++ ${b}\n${hunks}`.replaceAll('\n', end));
    expect(patches).toMatchObject([{ from: path, to: path }]);
    expect(holds(old, patches[0], 'old') && holds(now, patches[0], 'new')).toBe(true);
    expect(versionOn('new', before.split('\n'), patches[0])).toBe(after);
    expect(versionOn('old', after.split('\n'), patches[0])).toBe(before);
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});
