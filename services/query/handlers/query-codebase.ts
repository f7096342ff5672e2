import { CodeatlasError } from '../../../contracts/errors.ts';
import { type GraphEdge, pathOfId } from '../../../contracts/graph.ts';
import { MAX_BUDGET } from '../../../contracts/operations/answer.ts';
import type { queryCodebase } from '../../../contracts/operations/query-codebase.ts';
import { compareText, distinct, groupBy } from '../../../graph/collections.ts';
import { briefRules } from '../../../graph/rules/brief.ts';
import { rulesOf } from '../../../graph/rules/rules.ts';
import { testCodeAmong } from '../../../graph/test-code.ts';
import { searchRepository } from '../../../graph/search/search-repository.ts';
import { blindSpotsOf, isSource } from '../../../graph/answers/blind-spots.ts';
import type { Context, FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { marksOf } from '../../../graph/answers/marks.ts';
import { Pager } from '../../../graph/answers/pager.ts';
import { pathFilter } from '../../../graph/answers/targets.ts';
import { oneLine, viewOf } from '../../../graph/answers/views.ts';

export const DEFAULT_HITS = 10;
export const NAMED_LEFT_OUT = 3;
const MAIN_CALLERS = 2;

export async function answerQuery(
  context: Context,
  input: InputOf<typeof queryCodebase>,
): Promise<FoundOf<typeof queryCodebase>> {
  const { graph, tree } = context;
  const includes = await pathFilter(context, input.path);
  const { rules } = await rulesOf(context);
  const { hits, total, leftOut, standing, summaries, semantic, notes } = await searchRepository(context, input.query, {
    onlyInForce: !input.include_deprecated,
    limit: input.top_k ?? DEFAULT_HITS,
    offset: input.offset,
    includes,
    kinds: input.kind && [input.kind],
    languages: input.language ? [knownLanguage(context, input.language)] : undefined,
  });

  const calls = groupBy(
    await graph.edgesTo(
      hits.map((hit) => hit.node.id),
      ['CALLS'],
    ),
    (edge) => edge.to,
  );
  const isTest = await testCodeAmong(
    graph,
    [...calls.values()].flat().map(({ from }) => from),
  );
  const shown = hits.map(({ node, score, reasons, isModelOnly }) => {
    const view = viewOf(node);
    const written = (isModelOnly || !view.summary) && summaries.get(node.id);
    // A symbol's own mark says more.
    const label =
      node.marks?.deprecated === undefined && (standing.whyRetired(node) ?? standing.trusted.get(node.path));
    const callers = (calls.get(node.id) ?? []).filter((edge) => edge.from !== node.id);
    return {
      ...view,
      ...marksOf(node),
      ...(label && { standing: label }),
      ...briefRules(rules, node.path),
      ...(written && { model_summary: { text: oneLine(written.text), model: written.model } }),
      ...(isModelOnly && { model_only: true as const }),
      score: Number(score.toPrecision(3)),
      caller_count: callers.length,
      callers: mainCallers(callers, isTest),
      ...(input.explain && { reasons }),
    };
  });
  const unread =
    total > 0
      ? []
      : tree.files.filter(
          (file) => file.status === 'skipped' && isSource(file.path) && (includes?.(file.path) ?? true),
        );
  // Whoever asks for a number of hits gets that many, unless they also set a budget.
  const pager = input.top_k ? new Pager({ budget: input.budget ?? MAX_BUDGET, offset: input.offset }) : context.pager;
  const best = leftOut
    .slice(0, NAMED_LEFT_OUT)
    .map((node) => ({ id: node.id, path: node.path, line: node.start, reason: standing.whyRetired(node)! }));
  const remarks = {
    semantic,
    ...(leftOut.length > 0 && { left_out: { total: leftOut.length, best } }),
    ...(notes.length > 0 && { notes }),
    blind_spots: blindSpotsOf(unread),
  };
  return context.answer(total, shown, (page) => ({ hits: page, ...remarks }), pager);
}

/** Product code before tests, then those that call it most often. */
function mainCallers(
  calls: GraphEdge[],
  isTest: (id: string) => boolean,
): { id: string; path: string; line: number }[] {
  return calls
    .map(({ from, lines }) => ({ from, lines, test: Number(isTest(from)) }))
    .sort((a, b) => a.test - b.test || b.lines.length - a.lines.length || compareText(a.from, b.from))
    .slice(0, MAIN_CALLERS)
    .map(({ from, lines }) => ({ id: from, path: pathOfId(from), line: lines[0]! }));
}

function knownLanguage({ tree }: Context, typed: string): string {
  const language = typed.toLowerCase();
  const present = distinct(tree.files.map((file) => file.language)).sort();
  if (present.includes(language)) return language;
  throw new CodeatlasError(
    'invalid_input',
    `No indexed file is in ${JSON.stringify(typed)}; the languages are ${present.join(', ')}.`,
  );
}
