import { CODE_EDGE_TYPES, type EdgeType, type GraphEdge } from '../../../contracts/graph.ts';
import type { findReferences, UsesAnswer, Via } from '../../../contracts/operations/uses.ts';
import type { GraphReader } from '../../../contracts/store.ts';
import { compareText } from '../../../graph/collections.ts';
import { dependenciesOn } from '../../../graph/dependents.ts';

import { blindSpotsFor } from '../../../graph/answers/blind-spots.ts';
import type { Context, InputOf } from '../../../graph/answers/context.ts';
import { requireTarget } from '../../../graph/answers/targets.ts';
import { remarkOnConsumers } from '../organisation/remark.ts';
import { unresolvedUses, usesAnswer } from '../uses.ts';

const INHERITANCE: EdgeType[] = ['EXTENDS', 'IMPLEMENTS', 'OVERRIDES'];

export async function answerReferences(context: Context, input: InputOf<typeof findReferences>): Promise<UsesAnswer> {
  const { graph } = context;
  const target = await requireTarget(context, input.target, ['symbol']);
  const { dependencies, names } = await dependenciesOn(graph, [target], CODE_EDGE_TYPES);
  const heirs = dependencies.filter(({ edge }) => INHERITANCE.includes(edge.type)).map(({ edge }) => edge.from);
  const [indirect, unresolved, blindSpots, notes] = await Promise.all([
    indirectHeirs(graph, target.id, heirs),
    unresolvedUses(context, names, [target.path]),
    blindSpotsFor(context, names, [target.path]),
    remarkOnConsumers(context, target),
  ]);
  const resolved = [...dependencies, ...indirect];
  return usesAnswer(context, target, { resolved, unresolved, blindSpots, notes });
}

/** What inherits from an heir implements the target just as much. */
async function indirectHeirs(
  graph: GraphReader,
  target: string,
  heirs: string[],
): Promise<{ edge: GraphEdge; via: Via }[]> {
  const seen = new Set([target, ...heirs]);
  const found: GraphEdge[] = [];
  for (let level = heirs; level.length > 0;) {
    const edges = (await graph.edgesTo(level, INHERITANCE))
      .sort((a, b) => compareText(a.to, b.to))
      .filter((edge) => !seen.has(edge.from) && seen.add(edge.from));
    found.push(...edges);
    level = edges.map((edge) => edge.from);
  }
  return found.map((edge) => ({ edge, via: { id: edge.to, as: 'heir' } }));
}
