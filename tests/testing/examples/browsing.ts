export const BROWSING_EXAMPLES = {
  list_files: { input: { path: 'src' }, words: ['src'], says: 'src/price.ts (4 lines)' },
  get_node: { input: { id: 'src/price.ts::addTax' }, words: ['src/price.ts::addTax'], says: 'Adds the sales tax' },
  get_source_links: { input: { path: 'src/cart.ts' }, words: ['src/cart.ts'], says: '5:12 calls src/price.ts::addTax' },
};
