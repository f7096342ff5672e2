import fc from 'fast-check';
import { expect, test } from 'vitest';
import { identifiersOf, mentions } from '../identifiers.ts';
import { bulletsOf, tldrOf } from './rules.ts';

const NAMES = [
  'addTax',
  'add_tax',
  'Cart.total',
  'src/a-b.ts::Cart.total',
  'src/a.ts:12',
  'MAX_SIZE',
  'HTTPServer',
  '--dry-run',
  '/api/orders',
  'https://example.com/a',
];

test('tells identifiers from prose', () => {
  expect(identifiersOf(`See ${NAMES.join(', ')}, \`x + 1\` and run().`)).toEqual(['x + 1', ...NAMES, 'run']);
  expect(identifiersOf('Well-known URLs, e.g. an API, and/or 1.5 file(s) for $5. It works -- mostly.')).toEqual([]);
});

test('shortens and splits by rule', () => {
  const text =
    'It adds tax, e.g. VAT, to\r\nthe `a. B` price. addTax rounds it to whole cents; it never fails.\r\n\r\n- See Cart.total for more';
  expect(tldrOf(text)).toBe('It adds tax, e.g. VAT, to the `a. B` price. Also names `addTax`, `Cart.total`.');
  expect(bulletsOf(text)).toBe(
    '- It adds tax, e.g. VAT, to the `a. B` price.\n- addTax rounds it to whole cents\n- it never fails.\n- See Cart.total for more',
  );
  expect(bulletsOf('Run it.\n```sh\na; b\n```')).toBe('- Run it.\n```sh\na; b\n```');
});

test('the rules keep every identifier', () => {
  const piece = fc.constantFrom(
    ...NAMES,
    '`a; b`',
    'Then',
    'it',
    'ends.',
    'so;',
    '\n',
    '\n\n-',
    '。',
    '\n```\nrunIt\n```\n',
  );
  const keepsAll = (pieces) => {
    const text = pieces.join(' ');
    return [tldrOf(text), bulletsOf(text)].every((short) => identifiersOf(text).every((name) => mentions(short, name)));
  };
  fc.assert(fc.property(fc.array(piece, { maxLength: 30 }), keepsAll), { seed: 1, numRuns: 200 });
});
