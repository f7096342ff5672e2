export function coverageInputs(_product, _subjects) {
  return {};
}
