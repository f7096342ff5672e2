export const FINDING_EXAMPLES = {
  run_sentinel: { input: { fail_on: 'high' }, words: ['--fail-on', 'high'], says: 'Gate passed' },
  get_sentinel_report: { input: {}, words: [], says: 'Not checked: workflow' },
  list_findings: { input: { severity: 'high' }, words: ['--severity', 'high'], says: 'No finding matches' },
  set_finding_status: {
    input: { id: 'BUG-000099', status: 'acknowledged' },
    words: ['BUG-000099', 'acknowledged'],
    refuses: 'has no finding "BUG-000099"',
  },
  export_findings: { input: { format: 'markdown' }, words: ['--format', 'markdown'], says: '# Sentinel findings' },
};
