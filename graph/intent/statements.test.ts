import { expect, test } from 'vitest';
import { goalOf } from './goal.ts';

const paths = ['src/a.ts', 'src/b.ts', 'docs/guide.md', 'docs/examples/one.md', 'examples/one.py'];
const tree = { files: paths.map((path) => ({ path })), folders: new Set(['src', 'docs', 'docs/examples', 'examples']) };
const requiredBy = (goal, changed = []) =>
  goalOf(goal, [tree], changed).paths.flatMap(({ label, role }) => (role === 'required' ? label : []));

test.each([
  'The total is shown in src/a.ts.',
  'Every string was checked against its call\nsite in `src/a.ts`.',
  'It is used in src/b.ts, src/a.ts and docs/guide.md.',
  '`src/a.ts` passes null here.',
  '| `total` | Rendered by `src/a.ts` |',
  'Round it. Currently the sum comes out of src/a.ts unrounded, so it must be rounded.',
])('a statement only mentions its paths: %j', (body) => {
  expect(requiredBy(`Round the total\n\n${body}`)).toEqual([]);
});

test.each([
  'Lock accounts in src/a.ts.',
  'Speed up src/a.ts.',
  'The total is wrong, so round it in src/a.ts.',
  'It is shown in src/b.ts. Round it in src/a.ts.',
  'The rounding in src/a.ts must go.',
  'src/a.ts should round.',
  'Edited the values in `src/a.ts`.',
  'This updates src/a.ts.',
  'Files:\n- src/a.ts',
  '- `src/a.ts`: round the sum',
  '1. It is wrong\n2. Round it in src/a.ts',
  'It is shown in src/a.ts. Round it in src/a.ts.',
  'The bug is in src/a.ts.',
  'The sum is used wrongly in src/a.ts.',
  'src/a.ts has the same problem.',
  'It is also used in src/a.ts.',
  'src/a.ts never calls it.',
  'Affected files: src/a.ts',
  'All handlers in src/a.ts get a timeout.',
  'We round it in src/a.ts.',
  'The goal is that src/a.ts uses it.',
])('an order or a list of work requires them: %j', (body) => {
  expect(requiredBy(`Round the total\n\n${body}`)).toEqual(['src/a.ts']);
});

test('the first sentence requires its paths in any form', () => {
  expect(requiredBy('The total in src/a.ts is wrong')).toEqual(['src/a.ts']);
  expect(requiredBy('## Task\n\nThe total is shown unrounded in src/a.ts')).toEqual(['src/a.ts']);
});

test('words with a slash between them are a list only when each of those folders changed', () => {
  const both = ['docs/guide.md', 'examples/one.py'];
  expect(requiredBy('Fix it, with a docs/examples refresh', both)).toEqual([]);
  expect(requiredBy('Fix it, with a docs/examples refresh', ['docs/guide.md'])).toEqual(['docs/examples']);
  expect(requiredBy('Fix the links in docs/examples', both)).toEqual(['docs/examples']);
});
