export function coverageInputs({ api, functionAt }) {
  const run = (n) => {
    const [path, name] = functionAt(n).id.split('::');
    const files = [{ path, hash: 'measured', parts: [[name, 'measured']] }];
    const tests = [{ name: '', outcome: 'passed', own: [], ran: [0] }];
    return {
      run: `r${n}`,
      runner: 'bench',
      observations: [{ kind: 'suite', name: 'bench', files, loaded: [], tests }],
    };
  };
  let saved;
  return {
    save_test_evidence: run,
    async get_test_evidence(n) {
      await (saved ??= api('save_test_evidence', run(n)));
      return { target: functionAt(n).id };
    },
    'get_test_evidence of all': () => ({}),
  };
}
