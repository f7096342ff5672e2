import { spread } from '../repositories.mjs';

export function alignmentInputs(_product, { phrases }) {
  return {
    declare_intent: (n) => ({ goal: spread(phrases, n) }),
    check_alignment: () => ({}),
    list_alignment_checks: () => ({}),
  };
}
