export function markInputs({ neighbour }) {
  return {
    list_deprecations: () => ({}),
    'embed_repository estimate': { input: () => ({ estimate: true }), needs: 'model', says: /Estimate/ },
    // Vectors of the measured repository would change its searches.
    'embed_repository of one file': {
      input: () => ({ repo: neighbour, redo: true }),
      needs: 'model',
      says: /\bdone\b/,
    },
  };
}
