export function endpointInputs() {
  return { get_api_surface: { input: () => ({}), says: /GET / } };
}
