const notABundle = Buffer.from('plain text').toString('base64');

export const BUNDLE_EXAMPLES = {
  export_bundle: { input: { budget: 50_000 }, words: ['--budget', '50000'], says: '"to":"src/price.ts::addTax"' },
  // An import that went through would change what the other examples answer.
  import_bundle: {
    input: { data: notABundle },
    words: ['--data', notABundle],
    refuses: 'it is not a Codeatlas bundle',
    takesNoRepo: true,
  },
};
