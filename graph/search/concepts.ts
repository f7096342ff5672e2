import { joinedTerm, type Word, wordsOf } from '../../contracts/search-terms.ts';

/** Words that only hold a question together. */
const FILLER = new Set(
  `a an and are as at be been by can do does for from how i in into is it its of on or that the their this to via was we
  what when where which who why with`.split(/\s+/),
);

/** Neighbouring words that are one identifier in the code say more than the two words apart. */
const PHRASE_WEIGHT = 0.5;

/** One thing that a query asks for. */
export interface Concept {
  /** As the query had it, in lower case. */
  label: string;
  term: string;
  weight: number;
  /** Made of several words, which are concepts too. */
  isCompound: boolean;
  /** Only the body of a report has it, where `test` or `example` does not ask for such files. */
  isAside?: boolean;
}

export function conceptsOf(query: string): Concept[] {
  const words = wordsOf(query);
  const isFiller = (word: Word): boolean => !word.whole && FILLER.has(word.parts[0]!);
  const meaningful = words.every(isFiller) ? words : words.filter((word) => !isFiller(word));
  const concepts = new Map<string, Concept>();
  const add = (label: string, term: string, weight: number, isCompound: boolean): void => {
    if (!concepts.has(term)) concepts.set(term, { label, term, weight, isCompound });
  };
  for (const { parts, terms, whole } of meaningful) {
    if (whole) add(parts.join(' '), whole, 1, true);
    for (const [index, term] of terms.entries()) add(parts[index]!, term, whole ? PHRASE_WEIGHT : 1, false);
  }
  for (let index = 1; index < words.length; index++) {
    const parts = [...words[index - 1]!.parts, ...words[index]!.parts];
    if (!isFiller(words[index - 1]!) && !isFiller(words[index]!)) {
      add(parts.join(' '), joinedTerm(parts), PHRASE_WEIGHT, true);
    }
  }
  return [...concepts.values()];
}
