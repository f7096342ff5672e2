export const INTEGRATION_EXAMPLES = {
  bootstrap_client: { input: { service: 'shop' }, words: ['shop'], says: 'shop: 0 endpoints', takesNoRepo: true },
  start_integration_walk: {
    input: { from: 'shop//src/cart.ts', to: 'shop//src/price.ts' },
    words: ['shop//src/cart.ts', 'shop//src/price.ts'],
    says: 'No direct link',
    takesNoRepo: true,
  },
  follow_change: { input: { packages: ['npm:shop'] }, words: ['--packages', 'npm:shop'], says: '0 exports in demand' },
};
