import { CodeatlasError } from '../../../contracts/errors.ts';
import { pathOfId } from '../../../contracts/graph.ts';
import { counted } from '../../../contracts/operations/answer.ts';
import type { Analysis, analyzeGraph, Findings } from '../../../contracts/operations/structure/analyze-graph.ts';
import { centralityOf, highestFirst, pageRank } from '../../../graph/analysis/centrality.ts';
import { cyclesOf } from '../../../graph/analysis/cycles.ts';
import { duplicatesOf } from '../../../graph/analysis/duplicates.ts';
import { entryPointsOf } from '../../../graph/analysis/entry-points.ts';
import { countEdges, type FileLink, fileGraphOf, usersIn, weightOf } from '../../../graph/analysis/file-graph.ts';
import { kept } from '../../../graph/analysis/kept.ts';
import { triplesIn } from '../../../graph/analysis/triples.ts';
import { unusedOf } from '../../../graph/analysis/unused.ts';
import type { Context, InputOf } from '../../../graph/answers/context.ts';
import { remembered } from '../../../graph/answers/remember.ts';
import { tally } from '../../../graph/answers/views.ts';
import { distinct } from '../../../graph/collections.ts';
import { featuresOf } from '../../../graph/features/features.ts';
import { edgesBetween } from '../../../graph/features/relations.ts';
import { nameOf, select, type Selection } from '../../../graph/features/selection.ts';
import { folderOf } from '../../../graph/tree.ts';
import { gapNotes } from './gaps.ts';
import { entryViews, proofOf } from '../../../graph/features/views.ts';

type Lists = Partial<Omit<Findings, 'repository' | 'page' | 'analysis' | 'within' | 'notes'>>;

interface Analysing {
  context: Context;
  within: Selection | undefined;
  to: Selection | undefined;
  holds(id: string): boolean;
  answer<Item>(items: readonly Item[], lists: (shown: Item[]) => Lists, notes?: string[]): Findings;
}

/** Betweenness takes time in proportion to files times links. This is a few seconds. */
const MAX_BETWEENNESS_WORK = 2e8;
const MAX_COPIES_NAMED = 6;

export async function answerAnalysis(context: Context, input: InputOf<typeof analyzeGraph>): Promise<Findings> {
  const { analysis } = input;
  if (analysis === 'coupling' ? !input.target || !input.to : input.to) {
    throw new CodeatlasError(
      'invalid_input',
      'coupling needs both `target` and `to`, and no other analysis takes `to`.',
    );
  }
  const selected = async (text?: string): Promise<Selection | undefined> =>
    text ? select(context, await featuresOf(context), text, 'system') : undefined;
  const [within, to] = [await selected(input.target), await selected(input.to)];
  const gaps = await gapNotes(context, within?.files);
  return ANALYSES[analysis]({
    context,
    within,
    to,
    holds: (id) => within?.holds(id) ?? true,
    answer: (items, lists, notes = []) =>
      context.answer(items.length, context.pager.window(items, 20), (shown) => ({
        analysis,
        ...(within && { within: nameOf(within) }),
        notes: [...notes, ...gaps],
        ...lists(shown),
      })),
  });
}

const ANALYSES: Record<Analysis, (analysing: Analysing) => Promise<Findings>> = {
  pagerank: async (analysing) => ranking(analysing, (await centralityOf(analysing.context)).files),

  async entry_rank(analysing) {
    const { seeds, ranks } = await entryRanksOf(analysing.context);
    const note = seeds > 0 ? `Walks start in ${counted(seeds, 'file')}.` : 'No entry point was found to start from.';
    return ranking(analysing, ranks, [note]);
  },

  betweenness: async (analysing) => ranking(analysing, await betweennessIn(analysing)),

  clusters: async (analysing) => analysing.answer(await clustersIn(analysing), (shown) => ({ clusters: shown })),

  async entry_points({ context, holds, answer }) {
    const entries = (await entryPointsOf(context)).filter(({ id }) => holds(id));
    return answer(await entryViews(context, entries), (shown) => ({ entry_points: shown }));
  },

  async cycles({ context, holds, answer }) {
    const cycles = (await cyclesOf(context)).filter(({ paths }) => paths.some(holds));
    return answer(cycles, (shown) => ({ cycles: shown.map(({ kind, files, loop }) => ({ kind, files, loop })) }));
  },

  async triples({ context, holds, answer }) {
    const triples = (await triplesOf(context)).filter(({ files }) => files.some(holds));
    return answer(triples, (shown) => ({ triples: shown }));
  },

  async coupling({ context, within, to, answer }) {
    const [there, back] = await Promise.all([edgesBetween(context, within!, to!), edgesBetween(context, to!, within!)]);
    const ends = { to: nameOf(to!), forward: countEdges(there), backward: countEdges(back) };
    return answer([...there, ...back], (shown) => ({ coupling: { ...ends, edges: shown.map(proofOf) } }));
  },

  async duplicates({ context, holds, answer }) {
    requireCode(context);
    const sets = (await duplicatesOf(context))
      .filter(({ copies }) => copies.some(({ id }) => holds(id)))
      .map(({ lines, copies }) => ({ lines, count: copies.length, copies: copies.slice(0, MAX_COPIES_NAMED) }));
    return answer(sets, (shown) => ({ duplicates: shown }));
  },

  async unused({ context, holds, answer }) {
    requireCode(context);
    const unused = (await unusedOf(context)).filter(({ id }) => holds(id));
    const sure = unused.filter(({ doubt }) => !doubt).length;
    const note = `For ${sure} of them no other use was found either. The other ${unused.length - sure} are doubtful, and say why.`;
    return answer(unused, (shown) => ({ unused: shown }), unused.length > 0 ? [note] : []);
  },
};

async function ranking(
  { context, holds, answer }: Analysing,
  scores: Iterable<readonly [string, number]>,
  notes?: string[],
): Promise<Findings> {
  const users = usersIn(await fileGraphOf(context));
  const ranked = [...scores]
    .filter(([path, score]) => score > 0 && holds(path))
    .map(([path, score]) => ({ path, score: Number(score.toPrecision(4)), users: users.get(path) ?? 0 }));
  return answer(ranked, (shown) => ({ ranked: shown }), notes);
}

const triplesOf = remembered(async (context: Context) => triplesIn((await fileGraphOf(context)).links));

const entryRanksOf = remembered(async (context: Context) => {
  const [graph, entries] = await Promise.all([fileGraphOf(context), entryPointsOf(context)]);
  const seeds = distinct(entries.map(({ id }) => pathOfId(id)));
  return { seeds: seeds.length, ranks: pageRank(graph, seeds) };
});

const betweennessIn = ofLinks('betweenness', async (links) => {
  if (distinct(links.map(({ from }) => from)).length * links.length > MAX_BETWEENNESS_WORK) {
    throw new CodeatlasError(
      'limit_exceeded',
      `${links.length} links are too many for betweenness. Name a part as the target.`,
    );
  }
  const { betweennessOf } = await import('../../../graph/analysis/network.ts');
  return [...highestFirst(betweennessOf(links))];
});

const clustersIn = ofLinks('clusters', async (links, context) => {
  const { files: ranks } = await centralityOf(context);
  const { clustersOf } = await import('../../../graph/analysis/network.ts');
  return clustersOf(links.map((link) => ({ from: link.from, to: link.to, weight: weightOf(link) }))).map((files) => ({
    folder: Object.entries(tally(files.map(folderOf))).reduce((a, b) => (b[1] > a[1] ? b : a))[0],
    files: files.sort((a, b) => ranks.get(b)! - ranks.get(a)!),
  }));
});

/** An analysis of the links within the target. That of the whole repository is kept, since each page needs all of it. */
function ofLinks<Result>(
  name: string,
  analyse: (links: readonly FileLink[], context: Context) => Promise<Result>,
): (analysing: Analysing) => Promise<Result> {
  const whole = kept(name, async (context) => analyse((await fileGraphOf(context)).links, context));
  return async ({ context, within, holds }) => {
    if (!within) return whole(context);
    const { links } = await fileGraphOf(context);
    return analyse(
      links.filter(({ from, to }) => holds(from) && holds(to)),
      context,
    );
  };
}

function requireCode({ sight }: Context): void {
  if (sight.level !== 'code')
    throw new CodeatlasError('forbidden', "This analysis needs access to the repository's code.");
}
