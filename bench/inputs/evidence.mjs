export function evidenceInputs(_product, _subjects) {
  return {};
}
