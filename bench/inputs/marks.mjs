export function markInputs(_product, _subjects) {
  return { list_deprecations: () => ({}), embed_repository: () => ({ estimate: true }) };
}
