export function bundleInputs() {
  return {
    export_bundle: () => ({}),
    import_bundle: { input: () => ({ data: '' }), untimed: 'it writes a whole graph, as an index does' },
  };
}
