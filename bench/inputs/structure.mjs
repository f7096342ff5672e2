export function structureInputs(_product, _subjects) {
  return {};
}
