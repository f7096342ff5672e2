import { spread } from '../repositories.mjs';

export function pageInputs(_product, { functions }) {
  return { generate_docs: (n) => ({ focus: spread(functions, n).name }) };
}
