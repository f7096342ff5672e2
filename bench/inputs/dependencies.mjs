export function dependencyInputs() {
  return {
    start_dep_audit: { input: () => ({}), untimed: 'its time is that of reading a dump, or of waiting for OSV' },
    get_dep_audit: { input: () => ({ fail_on: 'none' }), mayBeEmpty: true },
    list_dep_findings: { input: () => ({}), mayBeEmpty: true },
    export_sbom: () => ({}),
  };
}
