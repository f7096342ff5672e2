export function findingInputs({ api, afterAnEdit }) {
  let scan;
  const scanned = (input) => async () => (await (scan ??= api('run_sentinel')), input);
  let changes = 0;
  return {
    run_sentinel: () => ({}),
    'run_sentinel after an edit': afterAnEdit({}),
    get_sentinel_report: scanned({}),
    list_findings: scanned({ status: 'all' }),
    export_findings: scanned({ format: 'sarif' }),
    set_finding_status: {
      async input() {
        const { findings } = await api('list_findings', await scanned({ path: 'till', status: 'all' })());
        return { id: findings[0].id, status: changes++ % 2 ? 'open' : 'acknowledged' };
      },
      needs: 'terminal',
    },
  };
}
