export function briefInputs() {
  return {};
}
