import type { UsesAnswer, whoCalls } from '../../../contracts/operations/uses.ts';
import { dependenciesOn } from '../../../graph/dependents.ts';
import { blindSpotsFor } from '../blind-spots.ts';
import type { Context, InputOf } from '../context.ts';
import { requireTarget } from '../targets.ts';
import { unresolvedUses, usesAnswer } from '../uses.ts';

export async function answerCallers(context: Context, input: InputOf<typeof whoCalls>): Promise<UsesAnswer> {
  const target = await requireTarget(context, input.function, ['symbol']);
  const { dependencies, names } = await dependenciesOn(context.graph, [target], ['CALLS', 'REFERENCES']);
  const [unresolved, blindSpots] = await Promise.all([
    unresolvedUses(context, names, [target.path]),
    blindSpotsFor(context, names, [target.path]),
  ]);
  return usesAnswer(context, target, { resolved: dependencies, unresolved, blindSpots });
}
