export const REASONING_EXAMPLES = {
  ask_codebase: {
    input: { question: 'Who calls addTax?' },
    words: ['Who', 'calls', 'addTax?'],
    says: 'called by Cart.total (src/cart.ts:5)',
  },
  discover_feature: {
    input: { description: 'add sales tax to a price' },
    words: ['add sales tax to a price'],
    says: 'core src/price.ts:2-4 Function addTax',
  },
  // A command without a terminal is an agent's, so only a bad input is refused alike everywhere.
  confirm_feature: { input: { proposal: 'abc', name: 'a\tb' }, words: ['abc', 'a\tb'], refuses: 'must be one line' },
  reword: {
    input: { lens: 'bullets', texts: ['It calls addTax. It never rounds.'] },
    words: ['bullets', 'It calls addTax. It never rounds.'],
    says: '- It calls addTax.\n- It never rounds.',
  },
};
