export function markInputs(_product, _subjects) {
  return {};
}
