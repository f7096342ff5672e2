export function ruleInputs(_product, _subjects) {
  return {};
}
