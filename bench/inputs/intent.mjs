export function intentInputs(_product, _subjects) {
  return {};
}
