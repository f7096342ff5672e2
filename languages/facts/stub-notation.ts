/** One declaration for each of the names, which white space separates. */
export function each(names: string, write: (name: string) => string): string {
  return names.split(/\s+/).map(write).join('\n');
}

/** Methods that differ only in their names. */
export function taking(result: string, names: string, parameters = 'Object... o'): string {
  return each(names, (name) => `${result} ${name}(${parameters});`);
}
