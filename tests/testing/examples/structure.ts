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
  get_map: { input: { level: 'module' }, words: ['module'], says: 'src/cart.ts -> src/price.ts' },
  get_map_edge: {
    input: { from: 'src/cart.ts', to: 'src/price.ts', level: 'module' },
    words: ['src/cart.ts', 'src/price.ts', '--level', 'module'],
    says: 'src/cart.ts:5 calls src/price.ts::addTax',
  },
  locate_on_map: {
    input: { ids: ['src/price.ts::addTax'], level: 'module' },
    words: ['src/price.ts::addTax', '--level', 'module'],
    says: 'src/price.ts::addTax: src/price.ts',
  },
  get_organisation_map: { input: {}, words: [], says: 'Nodes', takesNoRepo: true },
  get_organisation_edge: {
    input: { from: 'shop', to: 'bank' },
    words: ['shop', 'bank'],
    says: 'No code shows',
    takesNoRepo: true,
  },
  edit_grouping: {
    input: { revision: 'r0', edit: { kind: 'undo' } },
    words: ['r0', '--edit', '{"kind": "undo"}'],
    refuses: 'There is nothing to undo',
  },
  // A save that went through would change what the other examples answer.
  save_features: {
    input: { revision: 'r0', groups: [{ name: 'Tax', members: ['src/tax.ts'] }] },
    words: ['r0', '--groups', '[{"name": "Tax", "members": ["src/tax.ts"]}]'],
    refuses: 'Nothing in the index is named "src/tax.ts"',
  },
};
