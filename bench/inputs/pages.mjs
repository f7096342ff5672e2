export function pageInputs(_product, _subjects) {
  return {};
}
