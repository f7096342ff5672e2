export function pullInputs() {
  return {};
}
