export function findingInputs(_product, _subjects) {
  return {};
}
