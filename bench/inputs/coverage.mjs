import { spread } from '../repositories.mjs';

export function coverageInputs(_product, { functions }) {
  return {
    get_test_evidence: (n) => ({ target: spread(functions, n).id }),
    save_test_evidence(n) {
      const [path, name] = spread(functions, n).id.split('::');
      const files = [{ path, hash: 'measured', parts: [[name, 'measured']] }];
      const tests = [{ name: '', outcome: 'passed', own: [], ran: [0] }];
      return {
        run: `r${n}`,
        runner: 'bench',
        observations: [{ kind: 'suite', name: 'bench', files, loaded: [], tests }],
      };
    },
  };
}
