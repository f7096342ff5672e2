export function accessInputs(_product, _subjects) {
  return {};
}
