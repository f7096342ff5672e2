export function organisationInputs(_product, _subjects) {
  return {};
}
