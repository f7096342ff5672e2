/** For each question about the code of `SHOP`: its input, the same as a command line, and what the answer must say. */
export const QUESTIONS = {
  query_codebase: { input: { query: 'sales tax', top_k: 2 }, words: ['sales', 'tax', '--top-k', '2'], says: 'addTax' },
  get_source: {
    input: { path: 'src/price.ts', start_line: 3 },
    words: ['src/price.ts', '3'],
    says: 'net * 1.2',
  },
  get_file_summary: { input: { path: 'src/cart.ts' }, words: ['src/cart.ts'], says: 'total' },
  who_calls: { input: { function: 'addTax' }, words: ['addTax'], says: 'src/cart.ts:5' },
  find_references: { input: { target: 'Cart' }, words: ['Cart'], says: 'src/cart.test.ts' },
  who_imports: { input: { path: 'src/price.ts' }, words: ['src/price.ts'], says: 'src/cart.ts:1' },
  get_impact: { input: { target: 'addTax', depth: 2 }, words: ['addTax', '--depth', '2'], says: 'src/cart.test.ts' },
  get_related: { input: { target: 'Cart.total' }, words: ['Cart.total'], says: 'addTax' },
  search_text: { input: { pattern: '-> exact' }, words: ['-> exact'], says: 'src/price.ts:3' },
  get_status: { input: {}, words: [], says: 'fresh' },
  export_graph: { input: { format: 'jsonl' }, words: ['--format', 'jsonl'], says: '"to":"src/price.ts::addTax"' },
};

/** Each call that makes a job makes another one, with its own id and times. */
export function steady(text) {
  return text.replace(/(?<=[a-z]:)[\da-f]{10}\b|\d{4}-\d\d-\d\dT[\d:.]+Z/g, '*');
}
