export const DEPENDENCY_EXAMPLES = {
  start_dep_audit: { input: {}, words: [], refuses: 'There is no offline dump' },
  get_dep_audit: { input: { fail_on: 'none' }, words: ['--fail-on', 'none'], says: 'NOT AUDITED' },
  list_dep_findings: { input: { severity: 'high' }, words: ['--severity', 'high'], says: 'NOT AUDITED' },
  export_sbom: { input: {}, words: [], says: '"bomFormat": "CycloneDX"' },
};
