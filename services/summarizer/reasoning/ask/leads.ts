import { type GraphNode, pathOfId, qualifiedNameOfId } from '../../../../contracts/graph.ts';
import { termsOf } from '../../../../contracts/search-terms.ts';
import { entryPointsOf } from '../../../../graph/analysis/entry-points.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { compareText, distinct, groupBy } from '../../../../graph/collections.ts';
import { featuresOf } from '../../../../graph/features/features.ts';
import { inSourceOrder, nodeMap, symbolsIn } from '../../../../graph/nodes.ts';
import { nodeWeight } from '../../../../graph/search/node-scores.ts';
import { isTestPath } from '../../../../graph/search/path-roles.ts';
import { searchRepository } from '../../../../graph/search/search-repository.ts';
import { callsInto, type Lead, weightIn } from '../evidence.ts';
import { identifiersOf } from '../identifiers.ts';
import { rankedMatches } from '../matches.ts';
import type { Word } from '../words.ts';

const MOST_LEADS = 10;
const MOST_NAMESAKES = 3;
const MOST_HITS = 6;
const MOST_CALLERS = 6;
const MOST_NEIGHBOURS = 2;
/** A hit with less than this share of the best one's score is noise. */
const WEAKEST_HIT = 0.3;
const LINES = { main: 16, other: 8, call: 4 };
const MAIN_LEADS = 3;
/** Added to a rank, so that first place does not decide alone. */
const FUSION = 5;

const ABOUT_USES =
  /\b(?:(?:who|what|which \w+) (?:calls?|uses?|depends?)|callers?|usages?|breaks?)\b|\bwhere\b.*\b(?:called|used)\b/i;
const OF_USES = new Set(termsOf('call caller usage depend break change'));
const OF_THE_WHOLE = new Set(
  termsOf(`app application architecture big component design entry high level library main module organise organize
  overall overview package part picture point purpose start structure summarize summary system`),
);

export interface Leads {
  leads: Lead[];
  /** The words that were looked for. */
  sought: readonly Word[];
  isOverview: boolean;
  notes: string[];
}

/** Where to look for a question's answer: what it names, what search finds, and what those call or are called by. */
export async function leadsFor(context: Context, question: string, words: readonly Word[]): Promise<Leads> {
  const { named, notes } = await namedIn(context, question, words);
  if (named.length === 0 && words.every(({ terms }) => OF_THE_WHOLE.has(terms[0]!))) {
    return {
      leads: await overview(context),
      sought: [],
      isOverview: true,
      notes: [...notes, 'It is read as a question about the whole.'],
    };
  }
  const isAboutUses = ABOUT_USES.test(question);
  const sought = words.filter(({ terms }) => !(isAboutUses && OF_USES.has(terms[0]!)));
  const query = (sought.length > 0 ? sought : words).map(({ label }) => label).join(' ') || question;
  const result = await searchRepository(context, query, { limit: 3 * MOST_HITS });
  if (result.semantic?.failure) notes.push(`Search by meaning failed: ${result.semantic.failure}`);
  const strong = result.hits.filter(({ score }) => score >= WEAKEST_HIT * result.hits[0]!.score);
  const matches = await rankedMatches(context, strong, sought);
  const all = fused([matches.slice(0, strong.length * 2), strong]);
  // A file would only repeat the lines of its symbols.
  const hits = all.filter(({ id }) => !all.slice(0, MOST_HITS).some((other) => other.path === id && other.id !== id));

  const found = [
    ...named.map((node) => ({ node, foundBy: 'named' as const })),
    ...hits.slice(0, MOST_HITS).map((node) => ({ node, foundBy: 'search' as const })),
  ].map((lead, rank) => ({ ...lead, length: isAboutUses ? LINES.call : rank < MAIN_LEADS ? LINES.main : LINES.other }));
  const main = found.slice(0, isAboutUses ? Math.max(named.length, 1) : MAIN_LEADS);
  const neighbours = await neighboursOf(
    context,
    main.map(({ node }) => node),
    sought,
    isAboutUses,
  );
  // After a list of callers, a mere hit would be taken for one more.
  const ordered = [...main, ...neighbours, ...(isAboutUses && named.length > 0 ? [] : found.slice(main.length))];
  const leads = [...groupBy(ordered, ({ node }) => node.id).values()].map(([first]) => first!);
  return { leads: leads.slice(0, MOST_LEADS), sought, isOverview: false, notes };
}

/**
 * Search gives each file its turn, and matching words finds the several best parts of one file, so both count. Code
 * that runs comes before types and docs, which repeat a question's words and seldom answer it.
 */
function fused(rankings: readonly (readonly { node: GraphNode }[])[]): GraphNode[] {
  const places = rankings.flatMap((ranking) =>
    ranking.map(({ node }, rank) => ({ node, score: nodeWeight(node) ** 2 / (rank + FUSION) })),
  );
  return [...groupBy(places, ({ node }) => node.id).values()]
    .map((each) => ({ node: each[0]!.node, score: each.reduce((sum, { score }) => sum + score, 0) }))
    .sort((a, b) => b.score - a.score)
    .map(({ node }) => node);
}

async function namedIn(
  { graph, tree }: Context,
  question: string,
  words: readonly Word[],
): Promise<{ named: GraphNode[]; notes: string[] }> {
  const names = identifiersOf(question).slice(0, MOST_LEADS);
  const lastPart = (name: string): string[] => [name.split('/').at(-1)!, name.split(/[.:]/).at(-1)!];
  const nodes = names.length > 0 ? await graph.nodesByName(distinct(names.flatMap(lastPart))) : [];
  const notes: string[] = [];
  const named = names.flatMap((name) => {
    const matches = nodes
      .filter(
        ({ id }) =>
          id === name ||
          (tree.file(id) ? `/${id}`.endsWith(`/${name}`) : `.${qualifiedNameOfId(id)}`.endsWith(`.${name}`)),
      )
      .sort(
        (a, b) =>
          Number(isTestPath(a.path)) - Number(isTestPath(b.path)) ||
          weightIn(b.id, words) - weightIn(a.id, words) ||
          inSourceOrder(a, b),
      );
    if (matches.length === 0) notes.push(`No file or definition is named ${name}.`);
    if (matches.length > 1) {
      notes.push(
        `${matches.length} are named ${name}, and the evidence starts with ${Math.min(matches.length, MOST_NAMESAKES)} of them.`,
      );
    }
    return matches.slice(0, MOST_NAMESAKES);
  });
  return { named: distinct(named), notes };
}

/** Unless the question is about uses, only those whose names have some of its words. */
async function neighboursOf(
  context: Context,
  nodes: readonly GraphNode[],
  words: readonly Word[],
  isAboutUses: boolean,
): Promise<Lead[]> {
  const ids = nodes.map(({ id }) => id);
  const [incoming, outgoing] = await Promise.all([
    callsInto(context, nodes),
    isAboutUses ? [] : context.graph.edgesFrom(ids, ['CALLS']),
  ]);
  const callers = ids
    .flatMap((id) => incoming.get(id) ?? [])
    .map(({ from, lines }) => ({
      id: from,
      foundBy: 'caller' as const,
      length: isAboutUses ? LINES.call : LINES.other,
      lines,
    }));
  const callees = outgoing.map(({ to }) => ({ id: to, foundBy: 'callee' as const, length: LINES.other }));
  const weightOf = (id: string): number => weightIn(qualifiedNameOfId(id)?.split('.').at(-1) ?? '', words);
  const chosen = isAboutUses
    ? callers.slice(0, MOST_CALLERS)
    : [...callers, ...callees]
        .filter(({ id }) => !ids.includes(id) && weightOf(id) > 0 && !isTestPath(pathOfId(id)))
        .sort((a, b) => weightOf(b.id) - weightOf(a.id) || compareText(a.id, b.id))
        .slice(0, MOST_NEIGHBOURS);
  const known = await nodeMap(
    context.graph,
    chosen.map(({ id }) => id),
  );
  return chosen.flatMap(({ id, ...lead }) => (known.has(id) ? { ...lead, node: known.get(id)! } : []));
}

/** The README, the entry points, and the largest definition of each of the largest features. */
async function overview(context: Context): Promise<Lead[]> {
  const [entries, { features }] = await Promise.all([entryPointsOf(context), featuresOf(context)]);
  const linesOf = (path: string): number => context.tree.file(path)?.lineCount ?? 0;
  const largest = features
    .slice(0, MOST_LEADS)
    .flatMap(({ files }) => files.toSorted((a, b) => linesOf(b) - linesOf(a)).slice(0, 1));
  const symbols = (await symbolsIn(context.graph, distinct(largest))).sort(
    (a, b) => b.end - b.start - (a.end - a.start),
  );
  const ids = distinct([
    ...context.tree.files.filter(({ path }) => /^readme(\.\w+)?$/i.test(path)).map(({ path }) => path),
    ...entries.slice(0, MAIN_LEADS).map(({ id }) => id),
    ...largest.map((file) => symbols.find(({ path }) => path === file)?.id ?? file),
  ]);
  const nodes = await nodeMap(context.graph, ids);
  return ids
    .flatMap((id) => nodes.get(id) ?? [])
    .slice(0, MOST_LEADS)
    .map((node, rank) => ({ node, foundBy: 'overview', length: rank === 0 ? LINES.main : LINES.call }));
}
