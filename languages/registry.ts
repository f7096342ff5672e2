import type { Language } from './language.ts';
import { python } from './python/language.ts';
import { typescript } from './typescript/language.ts';

export const LANGUAGES: readonly Language[] = [typescript, python];

const BY_EXTENSION = new Map(
  LANGUAGES.flatMap((language) => Object.keys(language.extensions).map((extension) => [extension, language] as const)),
);

/** The resolved language of a file, if it is in one. */
export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(extensionOf(path));
}

/** In lower case and with its dot; empty when there is none. */
export function extensionOf(path: string): string {
  const dot = path.lastIndexOf('.');
  return dot > path.lastIndexOf('/') ? path.slice(dot).toLowerCase() : '';
}
