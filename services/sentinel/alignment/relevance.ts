import { type GraphNode, qualifiedNameOfId } from '../../../contracts/graph.ts';
import { readToken, tokenPrefix } from '../../../contracts/search.ts';
import { joinedTerm, searchedPath, termsOf, wordsOf } from '../../../contracts/search-terms.ts';
import type { Context } from '../../../graph/answers/context.ts';
import type { Edit } from '../../../graph/change/edits.ts';
import { search } from '../../../graph/search/search.ts';
import type { Goal } from '../../../graph/intent/goal.ts';

const HITS = 8;
/** A hit needs this share of the best score. */
const HIT_SHARE = 0.6;
const LONGEST_QUERY = 2000;
/** A long goal meets any long text somewhere, so only its best few words count. */
const COUNTED_WORDS = 4;
/** Changed lines of so many terms count half. */
const LONG_TEXT = 600;

const PLACES = {
  name: { weight: 1, phrase: 'its name has' },
  lines: { weight: 0.8, phrase: 'its changed lines have' },
  file: { weight: 0.8, phrase: "its file's name has" },
  folder: { weight: 0.7, phrase: 'its folder has' },
  body: { weight: 0.4, phrase: 'its code has' },
};
type Place = keyof typeof PLACES;

/** From 0 for a term that every file has to 1 for one that a single file has. */
export type Rarity = (term: string) => number;

export interface Relevance {
  /** About the number of rare words that it shares with the goal. */
  score: number;
  /** The same without its path, which says as much of every other symbol in the file. */
  ownScore: number;
  /** Most of the score is its folder's. */
  isByFolder: boolean;
  reason: string;
}

export async function hitsFor({ graph }: Context, { concepts, text }: Goal): Promise<GraphNode[]> {
  if (concepts.length === 0) return [];
  const words = text
    .split(/\s+/)
    .filter((word) => termsOf(word).some((term) => concepts.some((each) => each.term === term)));
  const { hits } = await search(graph, words.join(' ').slice(0, LONGEST_QUERY), { limit: HITS });
  return hits.filter(({ score }) => score >= hits[0]!.score * HIT_SHARE).map(({ node }) => node);
}

export async function rarityOf({ graph }: Context, terms: readonly string[]): Promise<Rarity> {
  const [{ files }, postings] = await Promise.all([
    graph.searchTotals(),
    graph.searchPostings(terms.map((term) => tokenPrefix('text', term, false))),
  ]);
  const counts = new Map<string, number>();
  for (const posting of postings) {
    const { term } = readToken(posting.token);
    counts.set(term, (counts.get(term) ?? 0) + posting.files.length);
  }
  // In a handful of files every word is in many, and still says something.
  const all = files + 20;
  return (term) => Math.log(all / (counts.get(term) ?? 1)) / Math.log(all);
}

export function relevanceOf(edit: Edit, { concepts }: Goal, rarity: Rarity): Relevance {
  const { folder, name } = searchedPath(edit.path);
  const part = edit.after ?? edit.before;
  const terms: Record<Place, Set<string>> = {
    name: termsIn(qualifiedNameOfId(edit.id) ?? ''),
    lines: termsIn([...edit.added, ...edit.removed].join('\n')),
    file: termsIn(name),
    folder: termsIn(folder),
    body: termsIn(
      part && part.node.type !== 'File'
        ? `${part.node.doc ?? ''}\n${part.lines.map(({ text }) => text).join('\n')}`
        : '',
    ),
  };
  const best = (places: Place[]): { label: string; place: Place; worth: number }[] =>
    concepts
      .flatMap(({ term, label, weight, isCompound }) => {
        const place = places.find(
          (each) => terms[each].has(term) || (each === 'name' && !isCompound && isShortIn(terms.name, term)),
        );
        return place
          ? {
              label,
              place,
              worth: (weight * rarity(term) * PLACES[place].weight) / (1 + terms[place].size / LONG_TEXT),
            }
          : [];
      })
      .sort((a, b) => b.worth - a.worth)
      // A folder is one sign, however many words it has.
      .filter((each, _, all) => each.place !== 'folder' || each === all.find(({ place }) => place === 'folder'))
      .slice(0, COUNTED_WORDS);
  const sum = (found: { worth: number }[]): number => found.reduce((total, { worth }) => total + worth, 0);

  const found = best(Object.keys(PLACES) as Place[]);
  const labels = found.filter(({ place }) => place === found[0]!.place).map(({ label }) => `"${label}"`);
  return {
    score: sum(found),
    ownScore: sum(best(['name', 'lines', 'body'])),
    isByFolder: sum(best(['name', 'lines', 'file', 'body'])) < sum(found) / 2,
    reason: found[0] ? `${PLACES[found[0].place].phrase} ${labels.slice(0, 2).join(', ')}` : '',
  };
}

/** About the number of the goal's rare words that are in an id. */
export function clarityOf(id: string, { concepts }: Goal, rarity: Rarity): number {
  const terms = termsIn(id);
  return concepts.reduce((sum, { term, weight }) => sum + (terms.has(term) ? weight * rarity(term) : 0), 0);
}

/** Names abbreviate: `attr` stands for "attribute". */
function isShortIn(terms: ReadonlySet<string>, term: string): boolean {
  return [4, 5, 6].some((length) => length < term.length && terms.has(term.slice(0, length)));
}

/** With each pair of neighbouring parts, so that "retry delay" meets `maxRetryDelay`. */
function termsIn(text: string): Set<string> {
  const words = wordsOf(text);
  const parts = words.flatMap((word) => word.parts);
  return new Set([
    ...words.flatMap(({ terms, whole }) => (whole ? [...terms, whole] : terms)),
    ...parts.slice(1).map((part, index) => joinedTerm([parts[index]!, part])),
  ]);
}
