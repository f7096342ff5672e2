import type { GraphNode } from '../../../contracts/graph.ts';
import type { getTestEvidence } from '../../../contracts/operations/coverage/get-test-evidence.ts';
import { BODY_STATUSES, TEST_OUTCOMES } from '../../../contracts/test-evidence.ts';
import type { Context, FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { remembered } from '../../../graph/answers/remember.ts';
import { distinct, groupBy } from '../../../graph/collections.ts';
import { testEvidenceOf } from '../../../graph/evidence/evidence.ts';
import { hasFailed, type TestResult } from '../../../graph/evidence/model.ts';
import { featuresOf } from '../../../graph/features/features.ts';
import { select } from '../../../graph/features/selection.ts';
import { isFunction, nodeMap, symbolsIn } from '../../../graph/nodes.ts';
import { productFiles } from '../../../graph/analysis/file-roles.ts';

type Found = FoundOf<typeof getTestEvidence>;
type Item = Partial<{ feature: Found['features'][number]; body: Found['functions'][number]; test: TestResult }>;

const SHOWN_RUNS = 3;
/** What needs attention comes first. */
const STATUS_ORDER = ['failed', 'stale', 'not_covered', 'no_evidence', 'ran', 'passed'];

const productFunctions = remembered(async (context: Context) =>
  functionsIn(
    context,
    (await productFiles(context)).map(({ path }) => path),
  ),
);

export async function answerTestEvidence(
  context: Context,
  { target }: InputOf<typeof getTestEvidence>,
): Promise<Found> {
  const [grouping, evidence] = await Promise.all([featuresOf(context), testEvidenceOf(context)]);
  const selection = target === undefined ? undefined : await select(context, grouping, target, 'feature');
  const functions = selection
    ? (await functionsIn(context, selection.files)).filter(({ id }) => selection.holds(id))
    : await productFunctions(context);
  const bodies = functions
    // Only a measurement shows that a property has a body.
    .filter((node) => isFunction(node) || evidence.ofFunction(node.id).status !== 'no_evidence')
    .map(({ id, path, start }) => ({ id, path, line: start, ...evidence.ofFunction(id) }));
  const running = new Set(bodies.flatMap((body) => body.tests.map(({ test }) => test)));
  // A target may be a test, or hold some.
  const tests = evidence.tests.filter(
    (test) => !selection || running.has(test) || (test.path && selection.holds(test.id)),
  );
  const failing = tests.filter(hasFailed).map((test) => ({ test }));

  let items: Item[];
  if (selection) {
    const rows = bodies
      .map((body) => ({ body: { ...body, tests: body.tests.length } }))
      .sort((a, b) => STATUS_ORDER.indexOf(a.body.status) - STATUS_ORDER.indexOf(b.body.status));
    items = [...failing, ...rows, ...tests.filter((test) => !hasFailed(test)).map((test) => ({ test }))];
  } else {
    const held = bodies.flatMap((body) => grouping.featuresHolding(body.id).map((feature) => ({ feature, body })));
    const rows = [...groupBy(held, ({ feature }) => feature)].map(([{ id, name }, members]) => ({
      feature: {
        id,
        name,
        function_counts: countsOf(
          BODY_STATUSES,
          members.map(({ body }) => body.status),
        ),
        tests: distinct(members.flatMap(({ body }) => body.tests.map(({ test }) => test))).length,
      },
    }));
    items = [...failing, ...(evidence.runs.length > 0 ? rows : [])];
  }

  const window = context.pager.window(items);
  const nodes = await nodeMap(
    context.graph,
    window.flatMap(({ test }) => (test?.path ? test.id : [])),
  );
  const summary = {
    target: selection?.id,
    runs: evidence.runs.slice(0, SHOWN_RUNS).map(({ id: _id, checkout: _checkout, ...run }) => run),
    function_counts: countsOf(
      BODY_STATUSES,
      bodies.map(({ status }) => status),
    ),
    test_counts: countsOf(
      TEST_OUTCOMES,
      tests.map(({ outcome }) => outcome),
    ),
    outdated_tests: tests.filter(({ isCurrent }) => !isCurrent).length,
  };
  return context.answer(items.length, window, (shown) => ({
    ...summary,
    features: shown.flatMap(({ feature }) => feature ?? []),
    functions: shown.flatMap(({ body }) => body ?? []),
    tests: shown.flatMap(({ test }) => (test ? viewOf(test, nodes.get(test.id)) : [])),
  }));
}

async function functionsIn({ graph }: Context, paths: readonly string[]): Promise<GraphNode[]> {
  const symbols = await symbolsIn(graph, paths);
  const interfaces = new Set(symbols.filter(({ type }) => type === 'Interface' || type === 'Type').map(({ id }) => id));
  return symbols.filter(
    (node) =>
      (isFunction(node) || node.type === 'Property') &&
      node.role !== 'test' &&
      !interfaces.has(node.parent!) &&
      !/\.d\.[cm]?ts$|\.pyi$/.test(node.path),
  );
}

function viewOf(
  { id, path, grain, outcome, run, isChanged, changedCode }: TestResult,
  node: GraphNode | undefined,
): Found['tests'][number] {
  const place = path && { path, line: node?.start ?? 1 };
  return { id, ...place, grain, outcome, source: run.source, at: run.at, changed: isChanged ? id : changedCode[0] };
}

function countsOf<Key extends string>(keys: readonly Key[], values: readonly Key[]): Record<Key, number> {
  return Object.fromEntries(keys.map((key) => [key, values.filter((value) => value === key).length])) as Record<
    Key,
    number
  >;
}
