import { BUILTINS } from './builtins.ts';
import { LIBRARY } from './library.ts';

export const STUBS: Readonly<Record<string, string>> = { 'builtins.pyi': BUILTINS, ...LIBRARY };

/** Modules that offer the same names as another. */
const SAME_AS = new Map([
  ['collections.abc', 'typing'],
  ['typing_extensions', 'typing'],
]);

export function stubOf(module: string): string | undefined {
  const fileName = `${SAME_AS.get(module) ?? module}.pyi`;
  return fileName in STUBS ? fileName : undefined;
}
