export const COVERAGE_EXAMPLES = {
  get_test_evidence: { input: { target: 'addTax' }, words: ['addTax'], says: 'src/price.ts:2 addTax: no evidence' },
  // An upload that went through would change what the other examples answer.
  save_test_evidence: refusedUpload([{ kind: 'suite', name: 'ci', files: [], loaded: [0], tests: [] }]),
};

function refusedUpload(observations) {
  return {
    input: { run: 'r1', runner: 'ci', observations },
    words: ['--run', 'r1', '--runner', 'ci', '--observations', JSON.stringify(observations)],
    refuses: 'names a place beyond the 0 parts of its files',
  };
}
