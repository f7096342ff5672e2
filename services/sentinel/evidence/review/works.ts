import { counted, shortName } from '../../../../contracts/operations/answer.ts';
import type { ReviewEntry } from '../../../../contracts/operations/evidence/get-review.ts';
import { pathOfId } from '../../../../contracts/graph.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { distinct } from '../../../../graph/collections.ts';
import { featuresOf } from '../../../../graph/features/features.ts';
import { relationsAt } from '../../../../graph/features/relations.ts';
import { roomFor } from '../../../../graph/features/views.ts';
import { codeFlows } from '../flows/flows.ts';
import type { Subject } from '../subjects.ts';

const MAX_NAMED = 6;
const STANDINGS = {
  differs_from_intent: 'differs from the intent',
  static_only: 'is not verified by tests',
  partially_verified: 'is partly verified',
  verified: 'is verified',
};

/** How a feature really works, whatever was said of it: its main flows, and the features that it leans on. */
export async function worksOf(context: Context, subject: Subject): Promise<ReviewEntry['works']> {
  const room = roomFor(context, 4);
  if (room === 0) return undefined;
  const grouping = await featuresOf(context);
  const [{ flows }, relations] = await Promise.all([
    codeFlows(context, subject),
    relationsAt(context, grouping, 'feature'),
  ]);
  const main = flows.slice(0, room).map(({ id, name, status, total_steps, steps }) => {
    const callees = distinct(steps.filter(({ depth }) => depth === 1).map((step) => shortName(step.id!)));
    const more = callees.length > MAX_NAMED ? ` and ${callees.length - MAX_NAMED} more` : '';
    const does =
      callees.length > 0 ? `leads to ${callees.slice(0, MAX_NAMED).join(', ')}${more}` : 'calls no known code';
    const label = name === shortName(id) ? name : `${shortName(id)} (${name})`;
    const text = `${label} ${does}. Its flow has ${counted(total_steps, 'step')}, and ${STANDINGS[status]}.`;
    return { path: steps[0]!.path!, line: steps[0]!.line!, text };
  });
  const uses = relations.filter(({ from, example }) => from === subject.id && example).slice(0, room);
  return [
    ...main,
    ...uses.map(({ to, example }) => ({
      path: pathOfId(example!.from),
      line: example!.lines[0]!,
      text: `It uses ${grouping.group(to)!.name}, such as ${shortName(example!.to)} (${example!.evidence}).`,
    })),
  ];
}
