export function fusionInputs() {
  return {};
}
