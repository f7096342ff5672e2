export function endpointInputs(_product, _subjects) {
  return {};
}
