import { type GraphEdge, type GraphNode, pathOfId } from '../../../contracts/graph.ts';
import type { Evidence } from '../../../contracts/operations/reasoning/ask-codebase.ts';
import { termsOf } from '../../../contracts/search-terms.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { marksOf } from '../../../graph/answers/marks.ts';
import { clipped, oneLine, viewOf } from '../../../graph/answers/views.ts';
import { compareText, distinct, groupBy } from '../../../graph/collections.ts';
import { dependenciesOn } from '../../../graph/dependents.ts';
import { isTestPath } from '../../../graph/search/path-roles.ts';
import { summariesOf } from '../../../graph/summaries/summaries.ts';
import type { Word } from './words.ts';

const MOST_LINKS = 3;
const LONGEST_LINE = 140;
const LONGEST_SUMMARY = 240;
const SHORTEST_DOC_LINE = 12;
const MOST_LINES_READ = 3000;
/** What a line passes on to the lines around it, so that an excerpt comes in runs. */
const SPREAD = [0.5, 0.3, 0.15];

/** A node that is worth showing. */
export interface Lead {
  node: GraphNode;
  foundBy: Evidence['found_by'];
  /** How many of its lines to show. */
  length: number;
  /** Lines that must be among them. */
  lines?: readonly number[];
}

/** What the graph knows of each lead, with the lines of it that have the most of these words. */
export async function evidenceOf(
  context: Context,
  leads: readonly Lead[],
  words: readonly Word[],
): Promise<Evidence[]> {
  const { graph, tree } = context;
  const nodes = leads.map(({ node }) => node);
  const [summaries, sources, incoming, outgoing, unresolved] = await Promise.all([
    summariesOf(context),
    graph.sources(distinct(nodes.map(({ path }) => path))),
    callsInto(context, nodes),
    graph.edgesFrom(
      nodes.map(({ id }) => id),
      ['CALLS'],
    ),
    graph.unresolvedByName(distinct(nodes.map(({ name }) => name))),
  ]);
  const callsFrom = groupBy(
    outgoing.filter(({ from, to }) => from !== to && tree.file(pathOfId(to))),
    ({ from }) => from,
  );
  return leads.map((lead) => {
    const { node } = lead;
    const written = summaries.get(node.id);
    const callees = (callsFrom.get(node.id) ?? []).sort(
      (a, b) =>
        weightIn(b.to.slice(pathOfId(b.to).length), words) - weightIn(a.to.slice(pathOfId(a.to).length), words) ||
        a.lines[0]! - b.lines[0]! ||
        compareText(a.to, b.to),
    );
    const sites = unresolved.filter(
      ({ kind, name }) => kind === 'call' && name === node.name && node.role !== 'constructor',
    );
    return {
      ...viewOf(node),
      ...marksOf(node),
      found_by: lead.foundBy,
      ...(written && { model_summary: { text: oneLine(written.text, LONGEST_SUMMARY), model: written.model } }),
      callers: linksOf(incoming.get(node.id) ?? [], 'from'),
      callees: linksOf(callees, 'to'),
      unresolved_calls: sites.reduce((sum, { lines }) => sum + lines.length, 0),
      excerpt: excerptOf(lead, sources.get(node.path), words),
    };
  });
}

/** By the node that they reach, also through a base or an alias. One for each caller, the product's first. */
export async function callsInto({ graph }: Context, nodes: readonly GraphNode[]): Promise<Map<string, GraphEdge[]>> {
  const { dependencies } = await dependenciesOn(graph, nodes, ['CALLS']);
  const rank = ({ from }: GraphEdge): number => Number(isTestPath(pathOfId(from)));
  const sorted = dependencies
    .filter(({ edge, target }) => edge.from !== target)
    .sort(
      (a, b) =>
        rank(a.edge) - rank(b.edge) ||
        Number('via' in a) - Number('via' in b) ||
        compareText(a.edge.from, b.edge.from) ||
        a.edge.lines[0]! - b.edge.lines[0]!,
    );
  return new Map(
    [...groupBy(sorted, ({ target }) => target)].map(([id, calls]) => [
      id,
      [...groupBy(calls, ({ edge }) => edge.from).values()].map(([first]) => first!.edge),
    ]),
  );
}

/** The summed weight of the words that a text has. */
export function weightIn(text: string, words: readonly Word[]): number {
  const terms = new Set(termsOf(text));
  return words.reduce((sum, word) => sum + (word.terms.some((term) => terms.has(term)) ? word.weight : 0), 0);
}

function linksOf(edges: readonly GraphEdge[], end: 'from' | 'to'): Evidence['callers'] {
  const first = edges
    .slice(0, MOST_LINKS)
    .map((edge) => ({ id: edge[end], path: pathOfId(edge.from), line: edge.lines[0]! }));
  return { total: edges.length, first };
}

function excerptOf(
  { node, length, lines = [] }: Lead,
  source: string | undefined,
  words: readonly Word[],
): Evidence['excerpt'] {
  const body = source?.split('\n').slice(node.start - 1, Math.min(node.end, node.start + MOST_LINES_READ)) ?? [];
  const pinned = words.reduce((sum, { weight }) => sum + weight, 1);
  // The summary gives the gist of the doc, so the room goes to code.
  const isDoc = (text: string): boolean =>
    text.trim().length > SHORTEST_DOC_LINE && Boolean(node.doc?.includes(text.trim()));
  const own = body.map(
    (text, index) => (isDoc(text) ? 0 : weightIn(text, words)) + (lines.includes(node.start + index) ? 2 * pinned : 0),
  );
  const scoreOf = (index: number): number =>
    index === 0 && node.type !== 'File'
      ? Number.MAX_VALUE
      : SPREAD.reduce(
          (sum, share, far) => sum + share * ((own[index - far - 1] ?? 0) + (own[index + far + 1] ?? 0) / 2),
          own[index]!,
        );
  const chosen = body
    .flatMap((text, index) =>
      text.trim() ? { line: node.start + index, text: text.trimEnd(), score: isDoc(text) ? -1 : scoreOf(index) } : [],
    )
    .sort((a, b) => b.score - a.score)
    .slice(0, length)
    .sort((a, b) => a.line - b.line);
  const indent = Math.min(...chosen.map(({ text }) => text.search(/\S/)));
  return chosen.map(({ line, text }) => ({ line, text: clipped(text.slice(indent), LONGEST_LINE) }));
}
