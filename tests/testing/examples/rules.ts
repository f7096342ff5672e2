export const RULE_EXAMPLES = {
  get_rules: { input: {}, words: [], says: '0 rules, 0 violations found.' },
  get_pattern_evidence: {
    input: { near: 'src/price.ts', query: 'addTax' },
    words: ['src/price.ts', 'addTax'],
    says: 'return addTax(10);',
  },
  search_structure: {
    input: { pattern: 'addTax($NET)' },
    words: ['addTax($NET)'],
    says: 'src/cart.ts:5 Cart.total | addTax(10)',
  },
};
