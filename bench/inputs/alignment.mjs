export function alignmentInputs(_product, _subjects) {
  return {};
}
