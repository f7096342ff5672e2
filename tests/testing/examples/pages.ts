export const PAGE_EXAMPLES = {
  generate_docs: { input: { focus: 'tax' }, words: ['--focus', 'tax'], says: 'Ranked for the focus "tax".' },
};
