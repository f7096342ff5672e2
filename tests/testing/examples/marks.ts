export const MARK_EXAMPLES = {
  list_deprecations: { input: { path: 'src' }, words: ['--path', 'src'], says: 'marked as deprecated' },
  embed_repository: { input: { estimate: true }, words: ['--estimate'], says: 'No embedding provider is named' },
};
