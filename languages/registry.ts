import type { Conventions } from './conventions.ts';
import type { Language, LanguageTraits } from './language.ts';
import { python } from './python/language.ts';
import { typescript } from './typescript/language.ts';

export const LANGUAGES: readonly Language[] = [typescript, python];

export const ALL_LANGUAGES: readonly LanguageTraits[] = LANGUAGES;

const BY_EXTENSION = new Map(
  LANGUAGES.flatMap((language) => Object.keys(language.extensions).map((extension) => [extension, language] as const)),
);

/** The resolved language of a file, if it is in one. */
export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(extensionOf(path));
}

/** The language of a file, however well it is known. */
export function traitsOf(path: string): LanguageTraits | undefined {
  return languageOf(path);
}

export async function conventionsOf(language: LanguageTraits | undefined): Promise<Conventions> {
  return (await language?.loadConventions?.()) ?? {};
}

/** The language of the package whose root this file marks, if it marks one. */
export function languageOfManifest(path: string): LanguageTraits | undefined {
  const fileName = path.slice(path.lastIndexOf('/') + 1);
  return ALL_LANGUAGES.find(({ packageManifest }) => packageManifest?.test(fileName));
}

export function isDeclarationFile(path: string): boolean {
  return traitsOf(path)?.declarationFile?.test(path) ?? false;
}

/** In lower case and with its dot; empty when there is none. */
export function extensionOf(path: string): string {
  const dot = path.lastIndexOf('.');
  return dot > path.lastIndexOf('/') ? path.slice(dot).toLowerCase() : '';
}
