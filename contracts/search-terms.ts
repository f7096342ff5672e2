import { stemmer } from 'stemmer';
import { token } from './search.ts';

/** Longer runs are hashes or encoded data, which nobody searches by word. */
const LONGEST_WORD = 64;

const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}`;
const ASCII_PART = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g;
const ASCII_WORD = /^\w*$/;
const NOT_ASCII = /[\u0080-\uffff]/;
const ACCENTS = /[\u0300-\u036f]/g;
const MOST_STEMS = 100_000;

const stems = new Map<string, string>();
/** Building them takes milliseconds, and most commands never need them. */
let unicode: { unspacedRun: RegExp; word: RegExp; part: RegExp } | undefined;

/** One identifier or word. */
export interface Word {
  /** In lower case and without accents: `parseHTTPHeaders` has `parse`, `http` and `headers`. */
  parts: string[];
  /** The stem of each part. */
  terms: string[];
  /** For several parts, the term of them all, so that `QuerySet`, `query_set` and `queryset` meet. */
  whole?: string;
}

/** Splits code, prose and queries alike. Scripts without spaces become overlapping pairs of characters. */
export function wordsOf(text: string): Word[] {
  if (ASCII_WORD.test(text)) return spacedWord(text, ASCII_PART);
  if (!NOT_ASCII.test(text)) return (text.match(/\w+/g) ?? []).flatMap((word) => spacedWord(word, ASCII_PART));
  const { unspacedRun, word, part } = (unicode ??= {
    unspacedRun: new RegExp(`((?:(?=[\\p{L}\\p{M}])[${UNSPACED}])+)`, 'u'),
    word: /[\p{L}\p{N}\p{M}_]+/gu,
    part: /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})\p{N}*|\p{Lu}?[^\p{Lu}\p{N}_]+\p{N}*|\p{N}+/gu,
  });
  const plain = text.normalize('NFKD').replace(ACCENTS, '').normalize('NFC');
  return plain
    .split(unspacedRun)
    .flatMap((run, index) =>
      index % 2 ? characterPairs(run) : (run.match(word) ?? []).flatMap((each) => spacedWord(each, part)),
    );
}

export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const word of wordsOf(text)) {
    terms.push(...word.terms);
    if (word.whole) terms.push(word.whole);
  }
  return terms;
}

/** The term that these parts would have as one identifier. */
export function joinedTerm(parts: readonly string[]): string {
  return parts.slice(0, -1).join('') + stem(parts.at(-1)!);
}

/** What a store indexes beside `SearchDocuments.tokens`, which cannot know the path. */
export function pathTokens(path: string): string {
  const { folder, name } = searchedPath(path);
  return [
    ...termsOf(name).map((term) => token('fileName', term, 1)),
    ...termsOf(folder).map((term) => token('folder', term, 1)),
  ].join(' ');
}

/** The name is without its extension. */
export function searchedPath(path: string): { folder: string; name: string } {
  const start = path.lastIndexOf('/') + 1;
  const dot = path.lastIndexOf('.');
  return { folder: path.slice(0, start), name: path.slice(start, dot > start ? dot : undefined) };
}

function spacedWord(text: string, part: RegExp): Word[] {
  const parts = text.length > LONGEST_WORD ? undefined : text.match(part)?.map((found) => found.toLowerCase());
  if (!parts) return [];
  return [{ parts, terms: parts.map(stem), whole: parts.length > 1 ? joinedTerm(parts) : undefined }];
}

function characterPairs(run: string): Word[] {
  const characters = [...run];
  // Single characters count too, because many of them are whole words.
  const pairs = characters.slice(1).map((character, index) => characters[index] + character);
  return [...pairs, ...characters].map((term) => ({ parts: [term], terms: [term] }));
}

function stem(part: string): string {
  if (part.length <= 3) return part;
  let known = stems.get(part);
  if (known === undefined) {
    if (stems.size >= MOST_STEMS) stems.clear();
    stems.set(part, (known = shortWordOf(part) ?? stemmer(part)));
  }
  return known;
}

/** Words of three letters are kept as they are, but the stemmer would make `kei` of `keys` and `ad` of `added`. */
function shortWordOf(part: string): string | undefined {
  if (/^us(?:ed|ing)$/.test(part)) return 'use';
  const base = /^([a-z]{3})(?:s|ed|ing)$/.exec(part)?.[1];
  return base && stemmer(part).length <= 3 ? base : undefined;
}
