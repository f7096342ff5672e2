export function bundleInputs() {
  return {};
}
