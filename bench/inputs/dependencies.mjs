export function dependencyInputs() {
  return {};
}
