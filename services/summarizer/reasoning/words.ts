import { type Field, FIELDS, tokenPrefix } from '../../../contracts/search.ts';
import { joinedTerm, termsOf, wordsOf } from '../../../contracts/search-terms.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { type Concept, conceptsOf } from '../../../graph/search/concepts.ts';
import { rarityOf } from '../../../graph/search/file-scores.ts';

const MOST_WORDS = 30;
const SHORTEST_ABBREVIATION = 4;

/** People wrap what they mean in these, and code has no need of them. */
const WRAPPING = new Set(
  termsOf(`a about after again against all allow also an and any are automatically based before behaviour behavior being
  between both but code codebase could did done during each ever every exactly explain feature functionality get give got handle happen
  has have he here how if implement implementation instead is it just let logic make may me mechanism more most much must my need
  no not of off once one only onto other our out over own per please project provide put repo repository same several she should so some
  such support tell than the them then there these they thing those through too toward under until up upon us use using
  very way were what whether while will within without work would you your`),
);

/** A word of a question or description. */
export interface Word {
  label: string;
  /** Its own term, and those of it run together with a neighbour. */
  terms: string[];
  /** What a name might shorten it to. */
  abbreviations: string[];
  /** The rarer, the more. */
  weight: number;
  isKnown: boolean;
}

/** The words that say something, weighed by how few of these files have them. */
export async function weighedWords({ graph }: Context, text: string, paths: ReadonlySet<string>): Promise<Word[]> {
  const parts = wordsOf(text).flatMap((word) => word.parts);
  const weighing = tellingConcepts(text)
    .slice(0, MOST_WORDS)
    .map(async ({ label, term }): Promise<Word> => {
      const place = parts.indexOf(label);
      const pairs = [parts.slice(Math.max(place - 1, 0), place + 1), parts.slice(place, place + 2)];
      const joined = pairs
        .filter((pair) => pair.length === 2)
        .flatMap((pair) => [joinedTerm(pair), ...termsOf(pair.join(''))]);
      const terms = [...new Set([term, ...joined])];
      const abbreviations = Array.from(term.slice(SHORTEST_ABBREVIATION), (_, more) =>
        term.slice(0, SHORTEST_ABBREVIATION + more),
      );
      const prefixes = (Object.keys(FIELDS) as Field[]).flatMap((field) =>
        terms.map((each) => tokenPrefix(field, each, false)),
      );
      const holding = (await graph.searchPostings(prefixes)).flatMap(({ files }) => files.map(({ path }) => path));
      const { size } = new Set(holding.filter((path) => paths.has(path)));
      return { label, terms, abbreviations, weight: rarityOf(Math.max(size, 1), paths.size), isKnown: size > 0 };
    });
  return Promise.all(weighing);
}

export function tellingConcepts(text: string): Concept[] {
  return conceptsOf(text).filter(({ isCompound, term }) => !isCompound && !WRAPPING.has(term));
}

export function unknownAmong(words: readonly Word[]): string[] {
  return words.filter(({ isKnown }) => !isKnown).map(({ label }) => label);
}
