import { spread } from '../repositories.mjs';

export function ruleInputs(_product, { functions, files }) {
  return {
    get_rules: (n) => ({ path: spread(files, n) }),
    get_pattern_evidence: (n) => ({ near: spread(files, n), query: spread(functions, n).id }),
    search_structure: (n) => ({ pattern: `${/\w+/.exec(spread(functions, n).id.split(/[:.]/).at(-1))?.[0]}($$$)` }),
  };
}
