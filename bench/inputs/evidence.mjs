import { spread } from '../repositories.mjs';

export function evidenceInputs(_product, { functions }) {
  return {
    get_review: () => ({}),
    review_exact_flow: (n) => ({ feature: spread(functions, n).id }),
    get_suggestions: () => ({}),
  };
}
