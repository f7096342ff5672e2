import type { GraphNode, NodeType } from '../../contracts/graph.ts';
import { ENTRY_COUNT, ENTRY_IN_NAME, ENTRY_KEY_SHIFT, type SearchDetails, termKey } from '../../contracts/search.ts';
import { type FileMatch, saturated, type WeighedConcept } from './file-scores.ts';
import type { Lifts } from './lifts.ts';
import { isTestPath, TEST_WEIGHT } from './path-roles.ts';
import { isInlineTest } from '../test-code.ts';

const NAME_WEIGHT = 1;
const PARENT_NAME_WEIGHT = 0.3;
/** In distinct terms: about a function of twenty lines. */
const USUAL_LENGTH = 50;
const PRIVATE_WEIGHT = 0.8;
/** Fields, variables and types mostly name what is implemented elsewhere. */
const TYPE_WEIGHTS: Partial<Record<NodeType, number>> = {
  Property: 0.6,
  Variable: 0.8,
  Type: 0.8,
  Interface: 0.8,
  File: 0.8,
};

export interface NodeMatch {
  node: GraphNode;
  score: number;
  /** A bit for each concept in the node's name, and in its own lines. */
  inName: number;
  inText: number;
}

export function nodeWeight(node: GraphNode): number {
  const { type, name } = node;
  // A file of tests is weighed as a whole.
  const isAmongProduct = isInlineTest(node) && !isTestPath(node.path);
  const isPrivate = name.startsWith('#') || (name.startsWith('_') && !name.includes('__', 2));
  return (TYPE_WEIGHTS[type] ?? 1) * (isPrivate ? PRIVATE_WEIGHT : 1) * (isAmongProduct ? TEST_WEIGHT : 1);
}

/** Gives a function that ranks the wanted nodes of a file that have any of the concepts. */
export function nodeScorer(
  concepts: readonly WeighedConcept[],
  isWanted: (type: NodeType) => boolean,
  lifts: Lifts,
): (match: FileMatch, details: SearchDetails) => NodeMatch[] {
  const meanings = new Map<number, { concept: number; likeness: number }[]>();
  // Nearly all entries are of other terms, and this sieve drops them faster than the map can.
  const sieve = new Uint8Array(4096);
  for (const [concept, { terms }] of concepts.entries()) {
    for (const [term, likeness] of terms) {
      const key = termKey(term);
      meanings.set(key, [...(meanings.get(key) ?? []), { concept, likeness }]);
      sieve[key % sieve.length] = 1;
    }
  }
  const nameLikeness = new Float64Array(concepts.length);
  const counts = new Float64Array(concepts.length);
  const importanceOf = (bits: number): number =>
    concepts.reduce((sum, concept, index) => sum + (bits & (1 << index) ? concept.importance : 0), 0);

  return (fileMatch, { nodes, entries }) => {
    const byWords: NodeMatch[] = [];
    const namesFound = new Map<string | undefined, number>();
    let position = 0;
    for (const node of nodes) {
      const start = position;
      let inName = 0;
      let inText = 0;
      let nameTerms = 0;
      let nameTermsFound = 0;
      for (let entry; (entry = entries[position++]);) {
        if (entry & ENTRY_IN_NAME) nameTerms++;
        const key = entry >>> ENTRY_KEY_SHIFT;
        const found = sieve[key & (sieve.length - 1)] && meanings.get(key);
        if (!found) continue;
        if (entry & ENTRY_IN_NAME) nameTermsFound++;
        for (const { concept, likeness } of found) {
          if (entry & ENTRY_IN_NAME) {
            inName |= 1 << concept;
            nameLikeness[concept] = Math.max(nameLikeness[concept]!, likeness);
          }
          if (likeness === 1 && entry & ENTRY_COUNT) {
            inText |= 1 << concept;
            counts[concept] = entry & ENTRY_COUNT;
          }
        }
      }
      const isFile = node.type === 'File';
      if (!inName && !inText && !isFile) continue;

      const nameShare = nameTerms && Math.sqrt(nameTermsFound / nameTerms);
      let score = PARENT_NAME_WEIGHT * importanceOf((namesFound.get(node.parent) ?? 0) & ~inName);
      if (isFile) score += NAME_WEIGHT * importanceOf(fileMatch.found.fileName);
      for (let index = 0; index < concepts.length; index++) {
        const text = saturated(counts[index]!, (position - start) / USUAL_LENGTH);
        score += concepts[index]!.importance * (text + NAME_WEIGHT * nameShare * nameLikeness[index]!);
        counts[index] = nameLikeness[index] = 0;
      }
      if (inName) namesFound.set(node.id, inName);
      if (score > 0) byWords.push({ node, score: score * nodeWeight(node), inName, inText });
    }
    const matches = lifts.addTo(byWords, nodes).filter(({ node }) => isWanted(node.type));
    // When only the rest of the file matches, or its folder, the first wanted node stands for it.
    if (matches.length === 0)
      return [{ node: nodes.find(({ type }) => isWanted(type))!, score: 0, inName: 0, inText: 0 }];
    // After one of its symbols, the file itself is no news.
    return matches.sort((a, b) => b.score - a.score).filter(({ node }, rank) => rank === 0 || node.type !== 'File');
  };
}
