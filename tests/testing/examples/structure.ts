export const STRUCTURE_EXAMPLES = {
  get_architecture: { input: {}, words: [], says: 'src/price.ts' },
  get_feature_trace: { input: { feature: 'Cart.total' }, words: ['Cart.total'], says: 'src/cart.ts:5 addTax [exact]' },
  analyze_graph: { input: { analysis: 'pagerank' }, words: ['pagerank'], says: 'src/price.ts (1 user)' },
  list_features: { input: {}, words: [], says: 'feature:src/' },
  get_project_graph: { input: { level: 'module' }, words: ['module'], says: 'src/cart.ts -> src/price.ts' },
  get_relation: {
    input: { from: 'src/cart.ts', to: 'src/price.ts' },
    words: ['src/cart.ts', 'src/price.ts'],
    says: 'src/cart.ts:5 Cart.total calls src/price.ts::addTax',
  },
  // A save that went through would change what the other examples answer.
  save_features: {
    input: { revision: 'r0', groups: [{ name: 'Tax', members: ['src/tax.ts'] }] },
    words: ['r0', '--groups', '[{"name": "Tax", "members": ["src/tax.ts"]}]'],
    refuses: 'Nothing in the index is named "src/tax.ts"',
  },
};
