export function endpointInputs(_product, _subjects) {
  return { get_api_surface: () => ({}) };
}
