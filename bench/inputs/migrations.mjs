export function migrationInputs() {
  return {};
}
