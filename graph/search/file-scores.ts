import { type Field, FIELDS, readToken, type SearchFile, tokenPrefix } from '../../contracts/search.ts';
import { searchedPath, wordsOf } from '../../contracts/search-terms.ts';
import type { GraphReader } from '../../contracts/store.ts';
import type { Concept } from './concepts.ts';
import { type PathRole, roleOf } from './path-roles.ts';

const FIELD_WEIGHTS: Record<Field, number> = { text: 1, symbolName: 0.5, fileName: 1.5, folder: 0.4 };
/** BM25's k1 and b. */
const SATURATION = 2;
const LENGTH_EFFECT = 0.6;
/** Code shortens words, so a term also matches one that it starts with or that starts with it, for less. */
const SHORTEST_ABBREVIATION = 4;
const ABBREVIATION_WEIGHT = 0.6;
/** In a small repository the words of its subject are in every file, and must still count. */
const RARITY_FLOOR = 0.3;

/** Of a longer query the most telling are kept, so that a set of concepts fits in the bits of a number. */
const MOST_CONCEPTS = 30;

const ALL_FIELDS = Object.keys(FIELDS) as Field[];

/** A concept, with what the repository knows about it. */
export interface WeighedConcept extends Concept {
  /** Its weight times its rarity. Those of a query add up to 1. */
  importance: number;
  /** The terms that stand for it here, and how well. */
  terms: Map<string, number>;
}

export interface FileMatch {
  file: SearchFile;
  score: number;
  /** For each field, a bit for each concept found in it. */
  found: Record<Field, number>;
  /** Set when it lowered the score. */
  role?: PathRole;
}

/** Scores every wanted file that has any of the concepts. Rarity is always that in the whole repository. */
export async function scoreFiles(
  graph: GraphReader,
  concepts: readonly Concept[],
  isWanted: (file: SearchFile) => boolean,
): Promise<{ concepts: WeighedConcept[]; matches: FileMatch[] }> {
  const totals = await graph.searchTotals();
  const averageLength = totals.length / totals.files || 1;
  const known: (WeighedConcept & { counts: Counts })[] = [];
  for (const concept of concepts) {
    const { terms, counts } = await occurrences(graph, concept);
    const rarity = RARITY_FLOOR + Math.log(1 + (totals.files - counts.size + 0.5) / (counts.size + 0.5));
    if (counts.size > 0) known.push({ ...concept, importance: concept.weight * rarity, terms, counts });
  }
  const weighed = known.sort((a, b) => b.importance - a.importance).slice(0, MOST_CONCEPTS);
  const whole = weighed.reduce((sum, concept) => sum + concept.importance, 0);

  const matches = new Map<SearchFile, FileMatch>();
  for (const [index, concept] of weighed.entries()) {
    concept.importance /= whole;
    for (const [file, inFile] of concept.counts) {
      let match = matches.get(file);
      if (!match) matches.set(file, (match = { file, score: 0, found: noFields() }));
      // Spelled out, because this runs for every posting and computed keys are slow.
      const { found } = match;
      if (inFile.text) found.text |= 1 << index;
      if (inFile.symbolName) found.symbolName |= 1 << index;
      if (inFile.fileName) found.fileName |= 1 << index;
      if (inFile.folder) found.folder |= 1 << index;
      match.score += concept.importance * strength(file, inFile, file.length / averageLength);
    }
  }

  const wanted = [...matches.values()].filter((match) => isWanted(match.file));
  for (const match of wanted) {
    const { role } = traitsOf(match.file);
    if (!role || concepts.some((concept) => role.askedBy.includes(concept.term))) continue;
    match.role = role;
    match.score *= role.weight;
  }
  return { concepts: weighed, matches: wanted };
}

type Counts = Map<SearchFile, Record<Field, number>>;

async function occurrences(
  graph: GraphReader,
  concept: Concept,
): Promise<{ terms: Map<string, number>; counts: Counts }> {
  const terms = new Map<string, number>();
  const counts: Counts = new Map();
  for (const { token, files } of await graph.searchPostings(prefixesOf(concept))) {
    const { field, term, count } = readToken(token);
    const likeness = term === concept.term ? 1 : ABBREVIATION_WEIGHT;
    terms.set(term, likeness);
    for (const file of files) {
      let inFile = counts.get(file);
      if (!inFile) counts.set(file, (inFile = noFields()));
      inFile[field] = Math.max(inFile[field], likeness * count);
    }
  }
  return { terms, counts };
}

/** BM25's term frequency part, from 0 to 1. */
export function saturated(count: number, relativeLength: number): number {
  return count / (count + SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relativeLength));
}

function strength(file: SearchFile, counts: Record<Field, number>, relativeLength: number): number {
  return (
    FIELD_WEIGHTS.text * saturated(counts.text, relativeLength) +
    FIELD_WEIGHTS.symbolName * saturated(counts.symbolName, relativeLength) +
    // A word says more about a file whose name has few others.
    (counts.fileName && (FIELD_WEIGHTS.fileName * counts.fileName) / Math.sqrt(traitsOf(file).nameLength)) +
    FIELD_WEIGHTS.folder * counts.folder
  );
}

function prefixesOf({ term, isCompound }: Concept): string[] {
  const mayDiffer = !isCompound && term.length >= SHORTEST_ABBREVIATION;
  return ALL_FIELDS.flatMap((field) => {
    // Names are few and chosen with care. In running text, near matches are mostly noise.
    if (field === 'text' || !mayDiffer) return tokenPrefix(field, term, false);
    const prefixes = [tokenPrefix(field, term, true)];
    for (let length = SHORTEST_ABBREVIATION; length < term.length; length++) {
      prefixes.push(tokenPrefix(field, term.slice(0, length), false));
    }
    return prefixes;
  });
}

function noFields(): Record<Field, number> {
  return { text: 0, symbolName: 0, fileName: 0, folder: 0 };
}

interface Traits {
  role: PathRole | undefined;
  nameLength: number;
}

const knownTraits = new WeakMap<SearchFile, Traits>();

function traitsOf(file: SearchFile): Traits {
  let traits = knownTraits.get(file);
  if (!traits) {
    const nameLength = wordsOf(searchedPath(file.path).name).reduce((sum, word) => sum + word.parts.length, 0);
    knownTraits.set(file, (traits = { role: roleOf(file.path), nameLength }));
  }
  return traits;
}
