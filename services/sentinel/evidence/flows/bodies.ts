import type { GraphNode } from '../../../../contracts/graph.ts';
import type { BodyStatus } from '../../../../contracts/test-evidence.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { remembered } from '../../../../graph/answers/remember.ts';
import { distinct } from '../../../../graph/collections.ts';
import { testEvidenceOf } from '../../../../graph/evidence/evidence.ts';
import type { BodyEvidence, TestEvidence } from '../../../../graph/evidence/model.ts';
import type { Group } from '../../../../graph/features/model.ts';
import { isFunction, nodeMap } from '../../../../graph/nodes.ts';
import { perCall, type Subject } from '../subjects.ts';

const MOST_TELLING: readonly BodyStatus[] = ['failed', 'passed', 'ran', 'stale', 'no_evidence', 'not_covered'];

export const evidenceIn = perCall(testEvidenceOf);

/**
 * Keeps what `compute` gives for a feature until the code, the grouping or the test evidence changes. A subject with a
 * decision in force is worked out each time.
 */
export function perFeature<Result>(
  compute: (context: Context, subject: Subject) => Promise<Result>,
): (context: Context, subject: Subject) => Promise<Result> {
  const resultsIn = remembered(async () => new WeakMap<Group, { evidence: TestEvidence; result: Result }>());
  return async (context, subject) => {
    const { group, decisions } = subject;
    if (!group || decisions.length > 0) return compute(context, subject);
    const [results, evidence] = await Promise.all([resultsIn(context), evidenceIn(context)]);
    const known = results.get(group);
    if (known?.evidence === evidence) return known.result;
    const result = await compute(context, subject);
    results.set(group, { evidence, result });
    return result;
  };
}

/** What tests ran of those among `nodes` that have a body. A method that is only declared has none. */
export async function bodiesOf(context: Context, nodes: readonly GraphNode[]): Promise<Map<string, BodyEvidence>> {
  const evidence = await evidenceIn(context);
  const functions = nodes.filter(isFunction);
  const owners = await nodeMap(
    context.graph,
    distinct(functions.flatMap(({ type, parent }) => (type === 'Method' ? parent! : []))),
  );
  const bodies = new Map<string, BodyEvidence>();
  for (const { id, parent, signature = '' } of functions) {
    const body = evidence.ofFunction(id);
    const isDeclared =
      ['Interface', 'Type'].includes(owners.get(parent!)?.type ?? '') ||
      /^[^(]*(?:\babstract |\babstractmethod\b)/.test(signature);
    if (!isDeclared || body.tests.length > 0) bodies.set(id, body);
  }
  return bodies;
}

/** For each class or object among `nodes` that has functions, the most that tests show of any of them. */
export async function wholesOf(context: Context, nodes: readonly GraphNode[]): Promise<Map<string, BodyEvidence>> {
  const wholes = nodes.filter(({ type }) => type === 'Class' || type === 'Variable');
  if (wholes.length === 0) return new Map();
  const ids = new Set(wholes.map(({ id }) => id));
  const near = await context.graph.nodesInFiles(distinct(wholes.map(({ path }) => path)));
  const parts = near.filter(({ parent }) => ids.has(parent!));
  const bodies = await bodiesOf(context, parts);
  return new Map(
    wholes.flatMap(({ id }) => {
      const own = parts.flatMap((part) => (part.parent === id && bodies.get(part.id)) || []);
      const [most] = own.sort((a, b) => MOST_TELLING.indexOf(a.status) - MOST_TELLING.indexOf(b.status));
      return most ? [[id, most] as const] : [];
    }),
  );
}

export function hasRun(status: string): boolean {
  return status === 'passed' || status === 'failed' || status === 'ran';
}
