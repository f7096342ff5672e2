import { each, taking } from '../../facts/stub-notation.ts';

/** Methods that differ only in their names. */
export function giving(result: string, names: string, parameters = 'params object[] o'): string {
  return taking(result, names, parameters);
}

/** Types whose members and ancestors are not told. Knowing their names keeps them from being taken for a library's. */
export function opaque(names: string): string {
  return each(names, (name) => `interface ${name} : __Unlisted {}`);
}
