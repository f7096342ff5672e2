export function pageInputs({ functionAt }) {
  return { generate_docs: (n) => ({ focus: functionAt(n).name }) };
}
