export function ideaInputs() {
  return {};
}
