export function findingInputs() {
  return {
    run_sentinel: () => ({}),
    get_sentinel_report: () => ({}),
    list_findings: () => ({ status: 'all' }),
    export_findings: () => ({ format: 'sarif' }),
  };
}
