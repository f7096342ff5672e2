export const EVIDENCE_EXAMPLES = {
  get_review: { input: { feature: 'addTax' }, words: ['addTax'], says: 'no decision in force is about it' },
  review_exact_flow: { input: { feature: 'addTax' }, words: ['addTax'], says: 'static_only src/price.ts::addTax' },
  get_suggestions: {
    input: { kind: 'untested' },
    words: ['--kind', 'untested'],
    says: 'Value and effort are estimates',
  },
};
