import type { BlindSpots } from '../../contracts/operations/answer.ts';
import type { FileRecord } from '../../contracts/repository.ts';
import { distinct, groupBy } from '../collections.ts';
import { isBuilt, SYMBOLIC_LINK } from '../file-kinds.ts';
import type { Language, LanguageTraits } from '../../languages/language.ts';
import { python } from '../../languages/python/language.ts';
import {
  extensionOf,
  languageOf,
  LANGUAGES,
  outlinedLanguageFor,
  outlinedLanguageOf,
} from '../../languages/registry.ts';
import { typescript } from '../../languages/typescript/language.ts';
import { isTestPath } from '../search/path-roles.ts';
import { fileNameOf, folderOf, isWithin } from '../tree.ts';
import type { Context } from './context.ts';
import { remembered } from './remember.ts';
import { oneLine } from './views.ts';

const ONLY_OUTLINED = 'only outlined, so calls are matched by name and other uses are not known';
const MAX_NAMED = 3;
/** Up to here the files are read, and stay cached. More would crowd the cache, so the store searches them. */
const MAX_READ = 50;
/** Up to here, scanning a text for each name is cheaper than splitting it into words. */
const MAX_SCANNED_WORDS = 50;

/** Formats that are indexed as text alone, but whose code can use that of a resolved language. */
const EMBEDDING = new Map<string, Language>([
  ...['.astro', '.mdx', '.html', '.coffee'].map((extension) => [extension, typescript] as const),
  ...['.pyx', '.pxd', '.ipynb'].map((extension) => [extension, python] as const),
]);
const OTHER_SOURCE = new Set(
  'clj cs dart erl ex exs fs go groovy hs java jl lua m ml mm pl r rs scala swift zig'
    .split(' ')
    .map((extension) => `.${extension}`),
);

/** A build only repeats the uses in its sources, and a link those in its target. */
const doubtfulByFamily = remembered(async ({ tree }) =>
  groupBy(
    tree.where(isDoubtful).filter(({ path, reason }) => !isBuilt(path) && reason !== SYMBOLIC_LINK),
    ({ path }) => familyOf(path),
  ),
);

/**
 * The files that may use one of `names` without the graph knowing. Those that were read bear on it only if they hold
 * a name. With `paths`, only files that could use code in those paths count.
 */
export async function blindSpotsFor(
  { graph, tree }: Context,
  names: readonly string[],
  paths?: readonly string[],
): Promise<BlindSpots | undefined> {
  const families = paths && new Set(paths.map(familyOf));
  const doubtful = [...(await doubtfulByFamily({ tree }))].flatMap(([family, files]) =>
    !families || families.has(family) ? files : [],
  );
  const readable = doubtful.filter((file) => file.status !== 'skipped').map((file) => file.path);
  const words = distinct(names);
  const holding = new Set<string>();
  if (readable.length > MAX_READ && words.length === 1) {
    const among = new Set(readable);
    for (const path of await graph.filesContaining(words[0]!, { ignoreCase: false, among })) holding.add(path);
  } else if (readable.length > 0) {
    for (const [path, text] of await graph.sources(readable)) if (holdsAny(text, words)) holding.add(path);
  }
  // The graph knows nothing of who uses a file that it has as text alone.
  const own = (paths ?? []).flatMap((path) => tree.file(path) ?? []).filter((file) => !languageOf(file.path));
  // Imports resolve through manifests. Tests keep broken ones on purpose, which bear only on their own folders.
  const manifests = tree
    .where(isBrokenManifest)
    .filter(({ path }) => !families || families.has(manifestLanguageOf(path)))
    .filter(({ path }) => !isTestPath(path) || paths?.some((each) => isWithin(each, folderOf(path))));
  return blindSpotsOf(
    distinct([...own, ...manifests, ...doubtful.filter((file) => file.status === 'skipped' || holding.has(file.path))]),
  );
}

export function blindSpotsOf(files: readonly FileRecord[]): BlindSpots | undefined {
  if (files.length === 0) return undefined;
  return {
    total: files.length,
    files: files.slice(0, MAX_NAMED).map((file) => ({ path: file.path, reason: doubtAbout(file) })),
  };
}

export function doubtAbout(file: FileRecord): string {
  const { status, reason = '' } = file;
  const isOutlined = outlinedLanguageOf(file) !== undefined;
  if (status === 'indexed') return isOutlined ? `${file.language} is ${ONLY_OUTLINED}` : 'indexed as text only';
  if (status === 'skipped') return `skipped: ${oneLine(reason, 100)}`;
  return `${isOutlined ? 'only outlined, and ' : ''}partly parsed: ${oneLine(reason, 100)}`;
}

export function isSource(path: string): boolean {
  return extensionOf(path) !== '' && familyOf(path) !== undefined;
}

/** Unlike its path, a file's record also tells a script without an extension. */
export function isSourceFile(file: FileRecord): boolean {
  return isSource(file.path) || outlinedLanguageOf(file) !== undefined;
}

/** Source whose uses are not resolved, because its language is outlined or has no parser. */
export function isUnresolvedSource(file: FileRecord): boolean {
  return file.status !== 'skipped' && !languageOf(file.path) && isSourceFile(file);
}

/** Code can use only code of its own family. Docs and data have none. */
export function familyOf(path: string): LanguageTraits | string | undefined {
  // Of the files without an extension, only shell scripts are read as code.
  const extension = extensionOf(path) || '.sh';
  const outlined = outlinedLanguageFor(extension);
  if (outlined) return outlined.joins ? familyOf(outlined.joins) : outlined;
  return languageOf(path) ?? EMBEDDING.get(extension) ?? (OTHER_SOURCE.has(extension) ? extension : undefined);
}

/** A garbled letter leaves a manifest readable. */
function isBrokenManifest({ status, path, reason = '' }: FileRecord): boolean {
  const isOnlyGarbled = /^line \d+: not valid [^;]*;[^;]*$/.test(reason);
  return status === 'partial' && !isOnlyGarbled && !languageOf(path) && manifestLanguageOf(path) !== undefined;
}

function manifestLanguageOf(path: string): Language | undefined {
  return LANGUAGES.find((language) => language.mayBeManifest(fileNameOf(path)));
}

function holdsAny(text: string, words: readonly string[]): boolean {
  if (words.length <= MAX_SCANNED_WORDS) return words.some((word) => text.includes(word));
  const present = new Set(text.split(/[^\p{ID_Continue}$]+/u));
  return words.some((word) => present.has(word));
}

export function isDoubtful(file: FileRecord): boolean {
  return file.status === 'indexed' ? isUnresolvedSource(file) : isSourceFile(file);
}

export function isSkippedCode({ status, path }: FileRecord): boolean {
  return status === 'skipped' && isSource(path);
}
