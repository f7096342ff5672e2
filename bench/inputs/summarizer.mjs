export function summarizerInputs(_product, _subjects) {
  return { summarize: () => ({ estimate: true }) };
}
