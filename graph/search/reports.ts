import { termsOf } from '../../contracts/search-terms.ts';
import { withPlainEnds } from '../../contracts/text.ts';
import { distinct } from '../collections.ts';
import { type Concept, conceptsOf } from './concepts.ts';
import { partsOf } from './issue-parts.ts';

const PART_WEIGHTS = { title: 2, prose: 1, code: 0.5 };
const REPEAT_WEIGHT = 0.5;
/** Each costs a look-up in the index. */
const MOST_CONCEPTS = 120;
/** A line that is longer than this is no question, but a report that lost its line ends. */
const LONGEST_QUESTION = 2000;
/** Few files have these words, so they would count as rare, though any report may have them. */
const SMALL_TALK = new Set(
  termsOf(`about actual actually after again all already also although always am another any anything appear because
  before behavior behaviour being believe both bug but cannot cause could currently describe description did didn doesn don
  each either even ever every everything expect fine following get got guess had happen has have having hello help here hi
  however if instead isn issue just know last like look me might more much must my need never no not nothing now occur one only other
  our please probably problem quite rather really reproduce same see seem should since so some something step still such suggest sure than
  thank them then there these they thing think those though too try unfortunately until us use very want were whether while will
  without work would wrong yes you your`),
);
const ADDRESS = /\bhttps?:\/\/\S+/g;
/** A letter, a number or a hash. */
const NOISE = /^[a-z]$|^\d|^(?=.*\d)[\da-f]{4,}$/;

/** A pasted issue, commit message or log, as against a question. */
export function isReport(query: string): boolean {
  return query.length > LONGEST_QUESTION || query.trim().includes('\n');
}

/** In a report, a word counts by the part that has it and by how often it comes back. */
export function conceptsAskedBy(query: string): Concept[] {
  if (!isReport(query)) return conceptsOf(query);
  const parts = partsOf(withPlainEnds(query.trim()));
  const found = new Map<string, Concept & { sentences: number }>();
  for (const part of ['title', 'prose', 'code'] as const) {
    const sentences = distinct(parts[part].replace(ADDRESS, '').split(/\n|(?<=[.?!]) /));
    for (const concept of sentences.flatMap(conceptsOf).filter(isTelling)) {
      const known = found.get(concept.term) ?? { ...concept, weight: 0, sentences: 0, isAside: part !== 'title' };
      const weight = Math.max(known.weight, concept.weight * PART_WEIGHTS[part]);
      found.set(concept.term, { ...known, weight, sentences: known.sentences + 1 });
    }
  }
  const concepts = found.size > 0 ? [...found.values()] : conceptsOf(query).map((each) => ({ ...each, sentences: 1 }));
  return concepts
    .map(({ sentences, ...concept }) => ({
      ...concept,
      weight: concept.weight * (1 + REPEAT_WEIGHT * Math.log(sentences)),
    }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_CONCEPTS);
}

function isTelling({ label, isCompound }: Concept): boolean {
  return !NOISE.test(label) && (isCompound || !SMALL_TALK.has(termsOf(label)[0]!));
}
