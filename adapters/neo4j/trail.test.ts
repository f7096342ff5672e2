import { expect, test } from 'vitest';
import { extended, type Trail, writtenSince } from './trail.ts';

const many = (count: number) => Array.from({ length: count }, (_, index) => `${index}.py`);

test('a trail tells the files of all commits since one that it reaches', () => {
  const trail = extended(extended(extended([], 'one', ['a']), 'two', ['b', 'c']), 'three', ['c']);
  const since = ['zero', 'one', 'two', 'three'].map((commit) => writtenSince(trail, commit));
  expect(since).toEqual([undefined, ['a', 'b', 'c'], ['b', 'c'], ['c']]);
});

test('a trail forgets its oldest commits, and never leaves a gap', () => {
  let trail: Trail = [];
  for (let commit = 0; commit < 30; commit++) trail = extended(trail, String(commit), ['a']);
  expect([writtenSince(trail, '9'), writtenSince(trail, '10')]).toEqual([undefined, ['a']]);
  expect(extended(trail, 'large', many(200))).toEqual([{ after: 'large', paths: many(200) }]);
  expect(extended(trail, 'too large', many(201))).toEqual([]);
});
