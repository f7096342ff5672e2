import { expect, test } from 'vitest';
import { OUTLINE } from '../typescript/outline.ts';
import { outlineWithTreeSitter } from './outline.ts';

const symbolsOf = async (grammar, text) => (await outlineWithTreeSitter({ ...OUTLINE, grammar }, text)).symbols;

const rows = (symbols) =>
  symbols.map((symbol) => `${symbol.type} ${symbol.qualifiedName} ${symbol.start}-${symbol.end}`);

test('lists definitions around a syntax error, and leaves locals out', async () => {
  const symbols = await symbolsOf(
    'typescript',
    `export class Cart {
  items = [];
  constructor(owner: string) {}
  total(): number {
    const sum = 1 +* ;
    return sum;
  }
}
interface Priced { price(options: { net: boolean }): number }
export const tax = (rate: number) => rate;
run(() => { const local = 1; });
const LIMIT = 3;`,
  );
  expect(rows(symbols)).toEqual([
    'Class Cart 1-8',
    'Property Cart.items 2-2',
    'Method Cart.constructor 3-3',
    'Method Cart.total 4-7',
    'Interface Priced 9-9',
    'Method Priced.price 9-9',
    'Function tax 10-10',
    'Variable LIMIT 12-12',
  ]);
  expect(symbols.filter((symbol) => symbol.exported).map((symbol) => symbol.name)).toEqual(['Cart', 'tax']);
  expect(symbols[2]).toMatchObject({ role: 'constructor', signature: 'constructor(owner: string)' });
  expect(symbols[6].signature).toBe('tax = (rate: number)');
});

test('reads JSX, and positions after characters outside the basic plane', async () => {
  const symbols = await symbolsOf('tsx', `// ${'😀'.repeat(600)}\nfunction Café() { return <p>hi</p>; }`);
  expect(rows(symbols)).toEqual(['Function Café 2-2']);
});

test('survives brackets nested far too deep for a recursive walk', async () => {
  const text = `const deep = ${'['.repeat(20_000)}${']'.repeat(20_000)};\nfunction after() {}`;
  expect(rows(await symbolsOf('typescript', text))).toEqual(['Variable deep 1-1', 'Function after 2-2']);
});
