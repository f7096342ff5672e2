export function reasoningInputs(_product, _subjects) {
  return {};
}
