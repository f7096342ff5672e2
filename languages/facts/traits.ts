// The names under which facts keep what `rules.traits` needs.

/** The export that lists the modules and enums whose public names a module passes along. */
export const GLOBS = '*';
/** The same for a module's own ancestors, whose private names it sees too. */
export const INNER_GLOBS = '**';
/** In `blocksScope`: the blocks for that type, and the blocks that implement that trait for types from elsewhere. */
export const OWN_BLOCKS = '+';
export const FOREIGN_BLOCKS = 'for';
/** In `methodScope`: the traits that declare it. */
export const DECLARING_TRAITS = 'in';

/** What a module calls an export that only it and its descendants see. */
export function privateName(name: string): string {
  return `-${name}`;
}

export function blocksScope(typeName: string): string {
  return `impl ${typeName}`;
}

export function methodScope(name: string): string {
  return `fn ${name}`;
}
