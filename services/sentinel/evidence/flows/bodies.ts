import type { GraphNode } from '../../../../contracts/graph.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { distinct } from '../../../../graph/collections.ts';
import { testEvidenceOf } from '../../../../graph/evidence/evidence.ts';
import type { BodyEvidence } from '../../../../graph/evidence/model.ts';
import { isFunction, nodeMap } from '../../../../graph/nodes.ts';
import { perCall } from '../subjects.ts';

export const evidenceIn = perCall(testEvidenceOf);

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

export function hasRun(status: string): boolean {
  return status === 'passed' || status === 'failed' || status === 'ran';
}
