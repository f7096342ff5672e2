export function evidenceInputs({ featureAt }) {
  return {
    get_review: () => ({}),
    review_exact_flow: async (n) => ({ feature: await featureAt(n) }),
    'review_exact_flow of all': () => ({}),
    get_suggestions: () => ({}),
  };
}
