import { ALIAS, type GraphNode } from '../../../contracts/graph.ts';
import { counted } from '../../../contracts/operations/answer.ts';
import type { UsesAnswer, whoCalls } from '../../../contracts/operations/uses.ts';
import { dependenciesOn } from '../../../graph/dependents.ts';
import { blindSpotsFor } from '../../../graph/answers/blind-spots.ts';
import type { Context, InputOf } from '../../../graph/answers/context.ts';
import { requireTarget } from '../../../graph/answers/targets.ts';
import { remarkOnConsumers } from '../organisation/remark.ts';
import { isCalledImplicitly } from '../unseen-uses.ts';
import { unresolvedUses, usesAnswer } from '../uses.ts';

export async function answerCallers(context: Context, input: InputOf<typeof whoCalls>): Promise<UsesAnswer> {
  const target = await requireTarget(context, input.function, ['symbol']);
  const { dependencies, names } = await dependenciesOn(context.graph, [target], ['CALLS', 'REFERENCES']);
  const [unresolved, blindSpots, notes, elsewhere] = await Promise.all([
    unresolvedUses(context, names, [target.path]),
    blindSpotsFor(context, names, [target.path]),
    otherWays(context, target),
    remarkOnConsumers(context, target),
  ]);
  return usesAnswer(context, target, {
    resolved: dependencies,
    unresolved,
    blindSpots,
    notes: [...notes, ...elsewhere],
  });
}

/** What a reader must know before concluding from the list, above all from an empty one. */
async function otherWays({ graph }: Context, target: GraphNode): Promise<string[]> {
  const [references, overrides] = await Promise.all([
    target.type === 'Variable' || target.type === 'Property' ? graph.edgesFrom([target.id], ['REFERENCES']) : [],
    target.type === 'Method' && target.role !== 'constructor' ? graph.edgesTo([target.id], ['OVERRIDES']) : [],
  ]);
  const originals = references
    .filter((edge) => edge.detail === ALIAS)
    .map((edge) => edge.to)
    .sort();
  return [
    originals.length > 0 && `It is an alias of ${originals.join(', ')}, which may have callers under its own name.`,
    overrides.length > 0 &&
      `It has ${counted(overrides.length, 'direct override')}, whose own callers are not listed; find_references names them.`,
    target.type === 'Method' &&
      isCalledImplicitly(target.id) &&
      'The language or a library may call it without naming it, and such calls are not listed.',
    (target.role === 'test' || target.role === 'route') && `It is a ${target.role}, so a framework runs it.`,
  ].filter((note) => note !== false);
}
