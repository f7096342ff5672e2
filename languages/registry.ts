import type { FileRecord } from '../contracts/repository.ts';
import { bash } from './bash/language.ts';
import { c, cpp } from './c/language.ts';
import type { Conventions } from './conventions.ts';
import { csharp } from './csharp/language.ts';
import { go } from './go/language.ts';
import { kotlin } from './kotlin/language.ts';
import { java } from './java/language.ts';
import type { Language, LanguageTraits } from './language.ts';
import type { OutlinedLanguage } from './outlined/language.ts';
import { php } from './php/language.ts';
import { protobuf } from './protobuf/language.ts';
import { python } from './python/language.ts';
import { ruby } from './ruby/language.ts';
import { rust } from './rust/language.ts';
import { typescript } from './typescript/language.ts';

export const LANGUAGES: readonly Language[] = [typescript, python, go, java, rust, csharp];

const OUTLINED: readonly OutlinedLanguage[] = [c, cpp, ruby, php, kotlin, bash, protobuf];

export const ALL_LANGUAGES: readonly LanguageTraits[] = [...LANGUAGES, ...OUTLINED];

const BY_EXTENSION = byExtension(LANGUAGES);
const OUTLINED_BY_EXTENSION = byExtension(OUTLINED);
const OUTLINED_BY_NAME = new Map(OUTLINED.map((language) => [language.name, language]));

/** The resolved language of a file, if it is in one. */
export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(extensionOf(path));
}

/** The outlined language of an indexed file, if it is in one. */
export function outlinedLanguageOf({ language }: Pick<FileRecord, 'language'>): OutlinedLanguage | undefined {
  return OUTLINED_BY_NAME.get(language);
}

/** The same for a file that is being read. Its text may tell what its name does not. */
export function outlinedLanguageFor(path: string, text = ''): OutlinedLanguage | undefined {
  const fileName = path.slice(path.lastIndexOf('/') + 1);
  const byText =
    text && OUTLINED.find(({ byContent }) => byContent?.fileName.test(fileName) && byContent.text.test(text));
  return byText || OUTLINED_BY_EXTENSION.get(extensionOf(path));
}

/** The language that a file's extension names, resolved or outlined. */
export function traitsOf(path: string): LanguageTraits | undefined {
  const extension = extensionOf(path);
  return BY_EXTENSION.get(extension) ?? OUTLINED_BY_EXTENSION.get(extension);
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

function byExtension<Each extends LanguageTraits>(languages: readonly Each[]): Map<string, Each> {
  return new Map(languages.flatMap((each) => Object.keys(each.extensions).map((extension) => [extension, each])));
}
