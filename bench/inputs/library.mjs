export function libraryInputs() {
  return {};
}
