import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asText, markdownOf } from './markdown.ts';

const reviewWith = (remarks) => ({
  gate: { status: 'failed', fail_on: 'high', blocking: remarks.length, doubts: [] },
  totals: { files: 1, added: 1, removed: 0, remarks: remarks.length },
  checks: [],
  notes: [],
  tests: { total: 0, first: [] },
  remarks: remarks.map((text) => ({
    check: 'rules',
    kind: 'x',
    severity: 'high',
    blocks: true,
    path: text,
    message: text,
  })),
});

test('words stay words, and all that a host could act on becomes code', () => {
  expect(asText('Ask @all about #12, <b>GH-3</b> (src/a.ts:3) and `x y`.\n/close deadbeef')).toBe(
    'Ask `@all` about `#12`, `<b>GH-3</b>` (`src/a.ts:3`) and `x y`. `/close` `deadbeef`',
  );
  expect(asText('GH-3 JIRA-7 well-known')).toBe('`GH-3` `JIRA-7` well-known');
});

test('no text gets a special character out of its code span, or starts a line', () => {
  const pieces = fc.constantFrom(
    ...'`\\\n\r @#<>[]()!~%&$*_|:/.,"\u2028\u202e',
    '```',
    'all',
    '/close',
    '<!--',
    'www.a.io',
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 30 }), (parts) => {
      const line = markdownOf(reviewWith([`x${parts.join('')}`])).split(/[\n\r\u2028]/)[6];
      const outside = line.replace(/(?<!`)`[^`]+`(?!`)/g, '');
      expect(outside).toMatch(/^- [\w\s(),.;:"]*$/);
      expect(outside).not.toContain('close');
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('drops the last remarks to fit, and counts them', () => {
  const text = markdownOf(reviewWith(Array.from({ length: 900 }, (_, at) => `${at} ${'é'.repeat(200)}`)), 60_000);
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(60_000);
  const shown = text.match(/\(high, rules\)/g).length;
  expect(text).toContain(`Left out for length: ${900 - shown} more remarks.`);
});
