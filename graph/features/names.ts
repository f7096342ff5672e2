import { wordsOf } from '../../contracts/search-terms.ts';

const ACRONYMS = new Set(
  'abr api ast aws cli cpu eme gis gui id id3 io json m3u8 mcp os sdk ui uri url utf xml yaml'.split(' '),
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
  const text = words.map((word) => (ACRONYMS.has(word) || NO_VOWEL.test(word) ? word.toUpperCase() : word)).join(' ');
  return text ? text[0]!.toUpperCase() + text.slice(1) : names.join(' ');
}

export function singular(word: string): string {
  return word.replace(/(?<=\w\w)ies$/, 'y').replace(/(?<=\w\w[^siu])s$/, '');
}
