export function evidenceInputs({ functionAt }) {
  return {
    get_review: () => ({}),
    review_exact_flow: (n) => ({ feature: functionAt(n).id }),
    'review_exact_flow of all': () => ({}),
    get_suggestions: () => ({}),
  };
}
