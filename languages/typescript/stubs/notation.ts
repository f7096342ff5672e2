/** Methods whose parameters do not matter, all with one return type. `names` is separated by white space. */
export function methods(names: string, returns: string): string {
  return each(names, (name) => `${name}(...values: any[]): ${returns};`);
}

/** Globals that are only known to be no part of the repository, both as values and as types. */
export function opaque(names: string): string {
  return each(names, (name) => `export declare class ${name} {}`);
}

function each(names: string, write: (name: string) => string): string {
  return names.trim().split(/\s+/).map(write).join('\n');
}
