export function ruleInputs({ functionAt, fileAt }) {
  const callOf = ({ type, name }) => `${type === 'Method' ? '$A.' : ''}${name}($$$)`;
  return {
    get_rules: (n) => ({ path: fileAt(n) }),
    'get_rules of all': () => ({}),
    get_pattern_evidence: (n) => ({ near: fileAt(n), query: functionAt(n).id }),
    search_structure: (n) => ({ pattern: callOf(functionAt(n)) }),
  };
}
