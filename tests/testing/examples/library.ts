const DRAFT = { id: 'round-late', description: 'Money', body: 'Round once.' };
const drafting = (says) => ({
  input: DRAFT,
  words: ['round-late', '--description', 'Money', '--body', 'Round once.'],
  says,
  varies: true,
});
const refusal = (input, refuses) => ({ input, words: Object.values(input), refuses });

// An asset that was enabled would change what the other examples answer.
export const LIBRARY_EXAMPLES = {
  list_assets: { input: { status: 'published' }, words: ['--status', 'published'], says: 'stay-in-scope@1:' },
  get_asset: { input: { asset: 'honest-tests@1' }, words: ['honest-tests@1'], says: 'See it fail once' },
  compose_assets: { input: { assets: ['careful-change'] }, words: ['careful-change'], says: '3 assets' },
  verify_assets: { input: {}, words: [], says: 'published versions intact' },
  propose_asset: drafting('UNTRUSTED, proposed'),
  create_asset: drafting('round-late draft'),
  import_asset: {
    input: { path: 'tax.md', text: '---\ndescription: Tax\n---\nAdd it last.' },
    words: ['tax.md', '--text=---\ndescription: Tax\n---\nAdd it last.'],
    says: 'UNTRUSTED, imported',
    varies: true,
  },
  register_asset: refusal({ file: 'none' }, 'No file in a library folder'),
  publish_asset: refusal({ id: 'round-late' }, 'Only a person publishes'),
  discard_draft: refusal({ id: 'none' }, 'No draft has the id'),
  enable_asset: {
    input: { id: 'reuse-first', on_request: true },
    words: ['reuse-first', '--on-request'],
    says: 'on request',
    varies: true,
  },
  disable_asset: {
    input: { id: 'change-an-interface' },
    words: ['change-an-interface'],
    says: 'kept from agents',
    varies: true,
  },
};
