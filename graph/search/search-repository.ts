import { type GraphNode, pathOfId } from '../../contracts/graph.ts';
import type { SemanticState } from '../../contracts/operations/query-codebase.ts';
import type { Context } from '../answers/context.ts';
import { remembered } from '../answers/remember.ts';
import { type Summaries, summariesOf } from '../summaries/summaries.ts';
import type { Concept } from './concepts.ts';
import type { Meaning } from './meaning.ts';
import { Notes } from './notes.ts';
import { conceptsAskedBy } from './reports.ts';
import { type Omission, search, type SearchOptions, type SearchResult } from './search.ts';
import { AUTHORITY_WEIGHT, markedNodesOf, type Standing, standingOf } from './standing.ts';
import { weightsOf } from './weights.ts';

const ASKS_FOR_RETIRED = /\b(?:deprecat(?:ed|ions?)|super[sc]eded|obsolete)\b/i;

export interface RepositoryResult extends SearchResult {
  standing: Standing;
  /** A model's, for marking the hits that have one. */
  summaries: Summaries;
  /** Absent while semantic search is off. */
  semantic?: SemanticState;
  /** What a setting asked for, and this ranking lacks. */
  notes: string[];
}

/** Searches by words, and by all else that is known of the repository: anchors, summaries, vectors and history. */
export async function searchRepository(
  context: Context,
  query: string,
  options: Omit<SearchOptions, 'weights' | 'lifts' | 'factorOf' | 'leavesOut'> & { onlyInForce?: boolean },
): Promise<RepositoryResult> {
  const { tree } = context;
  const isWantedPath = (path: string): boolean =>
    (options.includes?.(path) ?? true) && (options.languages?.includes(tree.file(path)!.language) ?? true);
  const weights = await weightsOf(context);
  const [standing, anchors, summaries, meaning, recency] = await Promise.all([
    standingOf(context),
    anchorNotes(context),
    summariesOf(context),
    weights.semantic > 0 ? meaningIfEmbedded(context, query, weights.semantic, isWantedPath) : undefined,
    weights.recency > 0 ? import('./recency.ts').then(({ recencyOf }) => recencyOf(context)) : undefined,
  ]);

  const concepts = conceptsAskedBy(query);
  const isWanted = (id: string): boolean => isWantedPath(pathOfId(id));
  const lifts = [
    ...anchors.lifts(concepts, weights.anchor, isWanted),
    ...(weights.summary > 0 ? summaryNotes(context, summaries).lifts(concepts, weights.summary, isWanted) : []),
    ...(meaning?.lifts ?? []),
  ];
  const factorOf = (path: string): number =>
    (standing.trusted.has(path) ? AUTHORITY_WEIGHT : 1) *
    (meaning?.factorOf(path) ?? 1) *
    (1 + weights.recency * (recency?.ofFile(path) ?? 0));
  const isAfterRetired = (): boolean =>
    ASKS_FOR_RETIRED.test(query) ||
    (standing.retired.size > 0 && tree.files.every(({ path }) => standing.retired.has(path) || !isWantedPath(path)));
  const result = await search(context.graph, query, {
    ...options,
    weights,
    lifts,
    factorOf: meaning || recency || standing.trusted.size > 0 ? factorOf : undefined,
    leavesOut: options.onlyInForce && !isAfterRetired() ? retiredIn(standing, concepts) : undefined,
  });
  for (const { node, reasons } of result.hits) {
    if (standing.trusted.has(node.path)) reasons.push(`ranked higher: ${standing.trusted.get(node.path)}`);
    if (recency && recency.ofFile(node.path) >= 0.5) reasons.push('ranked higher because its file changed lately');
  }
  return { ...result, standing, summaries, semantic: meaning?.state, notes: recency?.missing ? [recency.missing] : [] };
}

function retiredIn(standing: Standing, query: readonly Concept[]): Omission {
  const { retired } = standing;
  return {
    paths: retired,
    has: (node) =>
      !retired.has(node.path) && standing.whyRetired(node) !== undefined && !standing.isNamedBy(node, query),
  };
}

const anchorNotes = remembered(async (context: Context) => {
  const anchored = (await markedNodesOf(context)).filter(({ marks }) => marks?.anchors);
  return new Notes(
    'anchor',
    anchored.map((node) => [node.id, anchorText(node)]),
  );
});

/** What a node connects to is about another node. */
function anchorText({ marks }: GraphNode): string {
  return marks!.anchors!.map(({ kind, text, notes = '' }) => `${kind === 'connects' ? '' : text} ${notes}`).join(' ');
}

const notesOfSummaries = new WeakMap<Summaries, Notes>();

function summaryNotes({ tree }: Context, summaries: Summaries): Notes {
  if (!notesOfSummaries.has(summaries)) {
    const ofCode = [...summaries].filter(([id]) => tree.file(pathOfId(id)));
    notesOfSummaries.set(
      summaries,
      new Notes(
        'summary',
        ofCode.map(([id, { text }]) => [id, text]),
      ),
    );
  }
  return notesOfSummaries.get(summaries)!;
}

async function meaningIfEmbedded(
  context: Context,
  query: string,
  weight: number,
  isWanted: (path: string) => boolean,
): Promise<Meaning | undefined> {
  // A vector tells of a file's text.
  if (context.sight.level !== 'code') return undefined;
  const head = await context.call.store.records.get('embedding_head', context.repository.identity);
  return head && (await import('./meaning.ts')).meaningOf(context, head, { query, weight, isWanted });
}
