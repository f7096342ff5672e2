export function integrationInputs(_product, _subjects) {
  return {};
}
