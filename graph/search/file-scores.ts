import type { Weights } from '../../contracts/ranking.ts';
import { type Field, FIELDS, type Posting, readToken, type SearchFile, tokenPrefix } from '../../contracts/search.ts';
import { searchedPath, wordsOf } from '../../contracts/search-terms.ts';
import type { GraphReader } from '../../contracts/store.ts';
import { compareText } from '../collections.ts';
import type { Concept } from './concepts.ts';
import { type PathRole, roleOf } from './path-roles.ts';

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
const WIDTH = ALL_FIELDS.length;
const TEXT = ALL_FIELDS.indexOf('text');
const SYMBOL_NAME = ALL_FIELDS.indexOf('symbolName');
const FILE_NAME = ALL_FIELDS.indexOf('fileName');
const FOLDER = ALL_FIELDS.indexOf('folder');

/** A concept, with what the repository knows about it. */
export interface WeighedConcept extends Concept {
  /** Its weight times its rarity. Those of a query add up to 1. */
  importance: number;
  /** The terms that stand for it here, and how well. */
  terms: Map<string, number>;
}

export interface FileMatch {
  path: string;
  score: number;
  /** For each field, a bit for each concept found in it. */
  found: Record<Field, number>;
  /** Set when it lowered the score. */
  role?: PathRole;
}

export type PathSet = Pick<ReadonlySet<string>, 'has' | 'size'>;

/** The wanted files that have any of the concepts. There can be very many, so only those asked for become objects. */
export interface FileScores {
  concepts: WeighedConcept[];
  count: number;
  /** The best so many, best first. */
  best(most: number): FileMatch[];
  ofPaths(paths: PathSet): FileMatch[];
}

/** Rarity is always that in the whole repository, whichever files are wanted. */
export async function scoreFiles(
  graph: GraphReader,
  concepts: readonly Concept[],
  isWanted: (file: SearchFile) => boolean,
  weights: Weights,
  factorOf?: (path: string) => number,
): Promise<FileScores> {
  const [totals, ...postings] = await Promise.all([
    graph.searchTotals(),
    ...concepts.map((concept) => graph.searchPostings(prefixesOf(concept))),
  ]);
  const places = new Places();
  const weighed = concepts
    .map((concept, index) => {
      const found = occurrences(concept, postings[index]!, places);
      return { ...concept, ...found, importance: concept.weight * rarityOf(found.files.length, totals.files) };
    })
    .filter(({ files }) => files.length > 0)
    .sort((a, b) => b.importance - a.importance)
    .slice(0, MOST_CONCEPTS);
  const whole = weighed.reduce((sum, concept) => sum + concept.importance, 0);

  const averageLength = totals.length / totals.files || 1;
  const most = Math.min(
    totals.files,
    weighed.reduce((sum, { files }) => sum + files.length, 0),
  );
  const scores = new Float64Array(most);
  const found = new Int32Array(most * WIDTH);
  for (const [index, concept] of weighed.entries()) {
    concept.importance /= whole;
    const { files, counts, importance } = concept;
    for (let row = 0; row < files.length; row++) {
      const place = places.of(files[row]!);
      scores[place]! += importance * strength(files[row]!, counts, row * WIDTH, averageLength, weights);
      for (let field = 0; field < WIDTH; field++) {
        if (counts[row * WIDTH + field]) found[place * WIDTH + field]! |= 1 << index;
      }
    }
  }

  const files = places.take();
  const wanted = [...files.keys()].filter((place) => isWanted(files[place]!));
  if (factorOf) for (const place of wanted) scores[place]! *= factorOf(files[place]!.path);
  const matchAt = (place: number): FileMatch => {
    const role = unlessAskedFor(traitsOf(files[place]!).role, concepts);
    const bits = (field: number): number => found[place * WIDTH + field]!;
    return {
      path: files[place]!.path,
      score: scores[place]! * (role?.weight ?? 1),
      found: { text: bits(TEXT), symbolName: bits(SYMBOL_NAME), fileName: bits(FILE_NAME), folder: bits(FOLDER) },
      role,
    };
  };
  const best = (limit: number): FileMatch[] => {
    let kept: FileMatch[] = [];
    let floor = -Infinity;
    const trim = (): FileMatch[] => kept.sort(byScore).slice(0, limit);
    for (const place of wanted) {
      // A role can only lower a score.
      if (scores[place]! < floor || kept.push(matchAt(place)) < 2 * limit) continue;
      kept = trim();
      floor = kept.at(-1)!.score;
    }
    return trim();
  };
  return {
    concepts: weighed,
    count: wanted.length,
    best,
    ofPaths: (paths) => (paths.size ? wanted.filter((place) => paths.has(files[place]!.path)).map(matchAt) : []),
  };
}

/** A file that has none of the concepts, and that something else speaks for. */
export function withoutWords(path: string, concepts: readonly Concept[]): FileMatch {
  const found = { text: 0, symbolName: 0, fileName: 0, folder: 0 };
  return { path, score: 0, found, role: unlessAskedFor(roleOf(path), concepts) };
}

export function byScore(a: { score: number; path: string }, b: { score: number; path: string }): number {
  return b.score - a.score || compareText(a.path, b.path);
}

/** BM25's inverse document frequency. */
export function rarityOf(count: number, total: number): number {
  return RARITY_FLOOR + Math.log(1 + (total - count + 0.5) / (count + 0.5));
}

function unlessAskedFor(role: PathRole | undefined, concepts: readonly Concept[]): PathRole | undefined {
  return role && !concepts.some(({ term, isAside }) => !isAside && role.askedBy.includes(term)) ? role : undefined;
}

/** Numbers files from 0 in the order that they are met. */
class Places {
  private files: SearchFile[] = [];
  /** By the file's index, and one too high, so that 0 means none. */
  private places = new Int32Array(1024);

  of(file: SearchFile): number {
    if (file.index >= this.places.length) {
      const larger = new Int32Array(file.index * 2);
      larger.set(this.places);
      this.places = larger;
    }
    return (this.places[file.index]! ||= this.files.push(file)) - 1;
  }

  /** Gives the files, and starts again. */
  take(): SearchFile[] {
    const { files } = this;
    this.files = [];
    this.places.fill(0);
    return files;
  }
}

/** `counts` has a row for each of `files`, with a column for each field. */
function occurrences(
  concept: Concept,
  postings: readonly Posting[],
  places: Places,
): { terms: Map<string, number>; files: SearchFile[]; counts: Float64Array } {
  const terms = new Map<string, number>();
  const counts = new Float64Array(postings.reduce((sum, { files }) => sum + files.length, 0) * WIDTH);
  for (const { token, files } of postings) {
    const { field, term, count } = readToken(token);
    const likeness = term === concept.term ? 1 : ABBREVIATION_WEIGHT;
    const column = ALL_FIELDS.indexOf(field);
    terms.set(term, likeness);
    for (const file of files) {
      const cell = places.of(file) * WIDTH + column;
      counts[cell] = Math.max(counts[cell]!, likeness * count);
    }
  }
  return { terms, files: places.take(), counts };
}

/** BM25's term frequency part, from 0 to 1. */
export function saturated(count: number, relativeLength: number): number {
  return count / (count + SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relativeLength));
}

function strength(
  file: SearchFile,
  counts: Float64Array,
  row: number,
  averageLength: number,
  weights: Weights,
): number {
  const relativeLength = file.length / averageLength;
  const inFileName = counts[row + FILE_NAME]!;
  return (
    weights.text * saturated(counts[row + TEXT]!, relativeLength) +
    weights.symbol_name * saturated(counts[row + SYMBOL_NAME]!, relativeLength) +
    // A word says more about a file whose name has few others.
    (inFileName && (weights.file_name * inFileName) / Math.sqrt(traitsOf(file).nameLength)) +
    weights.folder * counts[row + FOLDER]!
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
