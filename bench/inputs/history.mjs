export function historyInputs(_product, _subjects) {
  return {};
}
