import type { FileRecord } from '../../contracts/repository.ts';
import { wordsOf } from '../../contracts/search-terms.ts';
import { compareText, distinct } from '../collections.ts';
import { fileNameOf } from '../tree.ts';

const ACRONYMS = new Set(
  'abr api ast aws cli cpu eme gis gui id id3 io ip json m3u8 mcp os sdk ui uri url utf xml yaml'.split(' '),
);
const NO_VOWEL = /^[b-df-hj-np-tv-xz]{2,5}\d*$/;

/** Code that is grouped by being left over, and so has no theme to split by. */
export const CATCH_ALL = /^_*(?:utils?|utilities|helpers?|common|shared|misc|types?|typings|constants|vendor)$/;

/** The words of a file's or folder's name, in lower case. */
export function wordsIn(name: string): string[] {
  return name.split(/[^\p{L}\p{M}\p{N}]+/u).flatMap((part) => {
    const words = /^\w*$/.test(part) ? wordsOf(part).flatMap((word) => word.parts) : [part.toLowerCase()];
    // The digits in `m3u8` and `i18n` end no word.
    return /^[A-Z]?[a-z\d]+$/.test(part) ? [part.toLowerCase()] : words;
  });
}

/** `abr-controller` becomes "ABR controller". A word is not said twice. */
export function titleOf(names: readonly string[]): string {
  const words = [...new Set(names.flatMap(wordsIn))];
  const text = words.map(spelled).join(' ');
  return text ? text[0]!.toUpperCase() + text.slice(1) : names.join(' ');
}

/** Leaves out where a package is published, and the words that all of several packages start with. */
export function shortener(packages: readonly string[]): (name: string) => string {
  const starts = [...(packages[0] ?? '').matchAll(/[-_.](?=.)/g)].map(({ index, input }) => input.slice(0, index + 1));
  const shared = packages.length > 2 && starts.findLast((start) => packages.every((name) => name.startsWith(start)));
  return (name) => (shared && name.startsWith(shared) && name.slice(shared.length)) || withoutOrigin(name);
}

/** `afero` for `github.com/spf13/afero/v2` and for `org.spf13:afero`. */
function withoutOrigin(name: string): string {
  return name.replace(/(?<=\..*)[/.]v\d+$/, '').replace(/^[\w-]+\.[\w.-]+(?:\/(?:[^/]+\/)*|:)(?=.)/, '');
}

/** Names a group by its first two members. */
export function pairedName([first, second, third]: readonly string[]): string {
  return third ? `${first}, ${second} and related` : second ? `${first} and ${second}` : first!;
}

/** Files that share no theme are named after the largest: "Admin: sites, filters and related". */
export function leftoverName(owner: string, files: readonly FileRecord[]): string | undefined {
  const said = new Set(['init', 'index', 'mod', ...wordsIn(owner)]);
  const subjects = files
    .toSorted((a, b) => b.lineCount - a.lineCount || compareText(a.path, b.path))
    .map(({ path }) => wordsIn(fileNameOf(path).replace(/(\.d)?\.\w+$/, '')).filter((word) => !said.has(word)))
    .filter((words) => words.length > 0)
    .map((words) => words.map(spelled).join(' '));
  const telling = distinct(subjects).sort((a, b) => Number(CATCH_ALL.test(a)) - Number(CATCH_ALL.test(b)));
  return telling.length > 0 ? `${owner}: ${pairedName(telling)}` : undefined;
}

export function singular(word: string): string {
  return word.replace(/(?<=\w\w)ies$/, 'y').replace(/(?<=\w\w[^siu])s$/, '');
}

function spelled(word: string): string {
  if (ACRONYMS.has(word) || NO_VOWEL.test(word)) return word.toUpperCase();
  return word.endsWith('s') && word.length > 3 && ACRONYMS.has(word.slice(0, -1))
    ? `${word.slice(0, -1).toUpperCase()}s`
    : word;
}
