import { expect, onTestFinished, test } from 'vitest';
import { Matcher } from './matcher.ts';

const plain = { grammar: 'javascript', text: 'f(1)', pattern: 'f($A)' } as const;

function matcherWith(patience?) {
  const matcher = new Matcher(patience);
  onTestFinished(() => matcher.close());
  return matcher;
}

test('a costly pattern is stopped, and the next search works', async () => {
  const matcher = matcherWith(2000);
  // Each list is compared with all that it holds.
  const slow = { ...plain, text: '['.repeat(20_000) + ']'.repeat(20_000), pattern: '[$A]' };
  const [first, second] = await matcher.match([{ ...slow, text: `${slow.text};`.repeat(100) }, plain]);
  expect([first, second]).toMatchObject([{ isTooSlow: true }, { isTooSlow: true }]);
  expect(await matcher.match([plain])).toEqual([{ matches: [[0, 4, 1, 1]], unread: [] }]);
});

test('a crash costs one file', async () => {
  expect(await matcherWith().match([{ ...plain, pattern: 'a; b' }, plain])).toMatchObject([
    { isTooSlow: false },
    { matches: [[0, 4, 1, 1]] },
  ]);
});

test('a long queue is refused at once', async () => {
  const matcher = matcherWith();
  const searches = await Promise.allSettled(Array.from({ length: 33 }, () => matcher.match([plain])));
  expect(searches.filter(({ status }) => status === 'rejected')).toMatchObject([{ reason: { code: 'rate_limited' } }]);
});
