import type { GraphNode } from '../../../contracts/graph.ts';
import { ENTRY_IN_NAME, ENTRY_KEY_SHIFT, type SearchDetails, termKey } from '../../../contracts/search.ts';
import { searchedPath, termsOf } from '../../../contracts/search-terms.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { firstParagraph } from '../../../graph/answers/views.ts';
import { distinct, groupBy } from '../../../graph/collections.ts';
import { inSourceOrder } from '../../../graph/nodes.ts';
import { nodeWeight } from '../../../graph/search/node-scores.ts';
import type { SearchHit } from '../../../graph/search/search.ts';
import { type Summaries, summariesOf } from '../../../graph/summaries/summaries.ts';
import type { Word } from './words.ts';

/** What a word counts for, by where a node has it. */
const CREDIT = { name: 1, around: 0.9, abbreviated: 0.6, text: 0.8, summary: 0.7, inside: 0.6, outer: 0.5, file: 0.3 };
/** In distinct terms. A longer body has more words by chance, so each counts for less. */
const USUAL_LENGTH = 80;
const MOST_DILUTION = 0.7;
const USUAL_MEMBERS = 10;

/** How much of a description one node has. */
export interface Match {
  node: GraphNode;
  /** The share of the words' weight that it has, from 0 to 1. */
  share: number;
  /** The share that its own name, the names around it and its path have. */
  named: number;
  /** The share that its own name has. */
  own: number;
  /** The share that not even its file has. */
  lacking: number;
  words: string[];
  isBySummary: boolean;
}

interface Terms {
  name: Set<number>;
  text: Set<number>;
}

/** The nodes of the files that a search found, best first. `fit` is higher in a file that search ranks higher. */
export async function rankedMatches(
  context: Context,
  hits: readonly SearchHit[],
  words: readonly Word[],
): Promise<(Match & { fit: number })[]> {
  const matches = await matchesIn(context, distinct(hits.map(({ node }) => node.path)), words);
  // Search knows how much a whole file is about the words, which tells its subject from a passing mention.
  const relevance = new Map(hits.toReversed().map(({ node, score }) => [node.path, score / hits[0]!.score]));
  return [...matches.values()]
    .filter((match) => match.words.length > 0)
    .map((match) => ({ ...match, fit: scoreOf(match) * Math.sqrt(relevance.get(match.node.path)!) }))
    .sort((a, b) => b.fit - a.fit || byScore(a, b));
}

export function byScore(a: Match, b: Match): number {
  return scoreOf(b) - scoreOf(a) || inSourceOrder(a.node, b.node);
}

/** Every node of these files, by id. It reads the search index, and no source. */
export async function matchesIn(
  context: Context,
  paths: string[],
  words: readonly Word[],
): Promise<Map<string, Match>> {
  const [details, summaries] = await Promise.all([context.graph.searchDetails(paths), summariesOf(context)]);
  const matches = [...details].flatMap(([path, each]) => matchesInFile(path, each, words, summaries));
  return new Map(matches.map((match) => [match.node.id, match]));
}

function matchesInFile(path: string, details: SearchDetails, words: readonly Word[], summaries: Summaries): Match[] {
  const terms = termsByNode(details);
  const parents = new Map(details.nodes.map(({ id, parent }) => [id, parent]));
  const docs = new Map<string | undefined, Set<number>>(
    details.nodes.filter(({ type }) => type === 'Class').map(({ id, doc = '' }) => [id, keysOf(firstParagraph(doc))]),
  );
  const children = groupBy(details.nodes, ({ parent }) => parent);
  const { folder, name } = searchedPath(path);
  const ofPath = keysOf(folder + name);
  const whole = words.reduce((sum, { weight }) => sum + weight, 0);
  const sought = words.map((word) => {
    const keys = word.terms.map(termKey);
    const isIn = (found: Set<number>): boolean => keys.some((key) => found.has(key));
    const isInFile = [...terms.values()].some((each) => isIn(each.text));
    return { ...word, isIn, isInFile, short: word.abbreviations.map(termKey) };
  });

  return details.nodes.map((node) => {
    const own = terms.get(node.id)!;
    const declared = keysOf(
      node.marks?.anchors
        ?.map(({ kind, text, notes = '' }) => (kind === 'connects' ? '' : `${text} ${notes}`))
        .join(' ') ?? '',
    );
    const around = [ofPath, declared];
    for (let id = node.parent; id && id !== path; id = parents.get(id)) around.push(terms.get(id)!.name);
    const inside = node.type === 'Class' ? (children.get(node.id) ?? []).map(({ id }) => terms.get(id)!.name) : [];
    const summary = keysOf(summaries.get(node.id)?.text ?? '');
    const doc = keysOf(node.type === 'File' ? '' : firstParagraph(node.doc ?? ''));
    const dilution = Math.min(1, Math.max(MOST_DILUTION, Math.sqrt(USUAL_LENGTH / own.text.size)));
    const outer = docs.get(node.parent);

    const match: Match = { node, share: 0, named: 0, own: 0, lacking: 0, words: [], isBySummary: false };
    for (const { label, weight, isIn, isInFile, short } of sought) {
      const inName = isIn(own.name) ? CREDIT.name : 0;
      const inNames = inName || (around.some(isIn) ? CREDIT.around : 0);
      const inCode = Math.max(
        inNames,
        isIn(doc) ? CREDIT.text : 0,
        isIn(own.text) ? CREDIT.text * dilution : 0,
        outer && isIn(outer) ? CREDIT.outer : 0,
        inside.some(isIn) ? CREDIT.inside * Math.min(1, Math.sqrt(USUAL_MEMBERS / inside.length)) : 0,
        [own.name, ...around].some((names) => short.some((key) => names.has(key))) ? CREDIT.abbreviated : 0,
      );
      const credit = inCode || (isIn(summary) ? CREDIT.summary : 0);
      if (credit > 0) match.words.push(label);
      match.isBySummary ||= credit > inCode;
      match.share += (Math.max(credit, isInFile ? CREDIT.file : 0) * weight) / whole;
      if (credit === 0 && !isInFile) match.lacking += weight / whole;
      match.named += (inNames * weight) / whole;
      match.own += (inName * weight) / whole;
    }
    return match;
  });
}

function scoreOf({ node, share, own }: Match): number {
  return (share + own / 4) * nodeWeight(node);
}

function termsByNode({ nodes, entries }: SearchDetails): Map<string, Terms> {
  let position = 0;
  return new Map(
    nodes.map(({ id }) => {
      const terms: Terms = { name: new Set(), text: new Set() };
      for (let entry; (entry = entries[position++]);) {
        terms.text.add(entry >>> ENTRY_KEY_SHIFT);
        if (entry & ENTRY_IN_NAME) terms.name.add(entry >>> ENTRY_KEY_SHIFT);
      }
      return [id, terms];
    }),
  );
}

function keysOf(text: string): Set<number> {
  return new Set(termsOf(text).map(termKey));
}
