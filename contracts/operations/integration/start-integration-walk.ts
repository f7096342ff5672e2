import * as z from 'zod';
import { KEY_TYPES } from '../../graph.ts';
import { defineOperation } from '../../operation.ts';
import { answerFields, counted, section, shortName } from '../answer.ts';
import { keyLabel } from '../impact-keys.ts';
import { renderSpanAnswer, spanAnswerSchema } from '../organisation/span.ts';
import { placeLine, placeSchema, serviceField, serviceMissLines, serviceMissSchema } from './places.ts';

const stepSchema = placeSchema.extend({
  /** `entry` sets the `caller` off. `key` is where the endpoint or table is defined, or the topic subscribed to. */
  role: z.enum(['entry', 'caller', 'key', 'handler', 'effect']),
  /** What happens there, in words. */
  action: z.string(),
  /** The ids of the functions between this step and the caller or handler, in the order of the calls. */
  through: z.array(z.string()).optional(),
});

const hopSchema = z.object({
  /** The service that calls, publishes or queries. */
  from: z.string(),
  to: z.string(),
  type: z.enum(KEY_TYPES),
  name: z.string(),
});

const tourSchema = hopSchema.extend({
  /** Otherwise it is heuristic. */
  certain: z.boolean(),
  reason: z.string(),
  steps: z.array(stepSchema),
  /** Effects of the handler that are not among the steps. */
  more_effects: z.number(),
});

const walkSchema = spanAnswerSchema.extend({
  from: z.string(),
  to: z.string(),
  /** Of all pages. The first two count certain tours. */
  totals: z.object({ forward: z.number(), backward: z.number(), heuristic: z.number() }),
  /** When they do not talk directly: the shortest chain through others, in each direction that has one. */
  indirect: z.array(z.array(hopSchema.extend({ start: placeSchema, end: placeSchema }))),
  /** Whether something was out of sight that could be a further link. */
  is_incomplete: z.boolean(),
  notes: z.array(z.string()),
  tours: z.array(tourSchema),
});

export type Walk = z.output<typeof walkSchema>;
export type Tour = z.output<typeof tourSchema>;
export type Step = z.output<typeof stepSchema>;

export const startIntegrationWalk = defineOperation({
  name: 'start_integration_walk',
  description:
    'A step-by-step tour of how two services talk, in both directions. ' +
    'Each link runs from its caller through the endpoint, topic or table to the handler, and what that stores or sends.',
  input: z.strictObject({
    from: serviceField('One service'),
    to: serviceField('The other'),
    budget: answerFields.budget,
    offset: answerFields.offset,
  }),
  output: z.union([walkSchema, serviceMissSchema]),
  scope: 'read',
  toolset: 'org',
  service: 'query',
  cli: { command: 'walk', positionals: ['from', 'to'] },
  render: (answer) => renderSpanAnswer(answer, 'miss' in answer ? serviceMissLines(answer) : walkLines(answer)),
  missed: (answer) => 'miss' in answer,
});

function walkLines(walk: Walk): string[] {
  return [
    verdictOf(walk),
    ...walk.notes,
    ...walk.indirect.flatMap((hops) =>
      section(
        `Through others, ${[hops[0]!.from, ...hops.map(({ to }) => to)].join(' -> ')} (one need not set off the next)`,
        hops.map((hop) => `${placeLine(hop.start)} -> ${keyLabel(hop)} -> ${placeLine(hop.end)}`),
      ),
    ),
    ...walk.tours.flatMap((tour, index) => tourLines(tour, walk.page.offset + index + 1)),
  ];
}

function verdictOf({ from, to, totals: { forward, backward, heuristic }, is_incomplete, indirect }: Walk): string {
  const guesses = heuristic > 0 ? `; ${heuristic} heuristic` : '';
  if (forward + backward > 0) return `${counted(forward, 'link')} from ${from} to ${to}, ${backward} back${guesses}.`;
  const others = indirect.length > 0 ? '' : ', nor one through other services';
  return is_incomplete
    ? `No direct link found between ${from} and ${to}${others}${guesses}. Could not tell for sure.`
    : `No direct link between ${from} and ${to}${others}.`;
}

function tourLines(tour: Tour, number: number): string[] {
  const { from, to, certain, reason, steps, more_effects } = tour;
  return [
    `\n${number}. ${from} -> ${to}: ${keyLabel(tour)} [${certain ? '' : 'heuristic: '}${reason}]`,
    ...steps.map((step) => {
      const through = step.through?.length ? `, through ${step.through.map(shortName).join(' -> ')}` : '';
      const code = step.code ? ` | ${step.code}` : '';
      return `  ${step.role === 'key' ? tour.type.toLowerCase() : step.role}: ${placeLine(step)}${step.action && ` ${step.action}`}${through}${code}`;
    }),
    ...(more_effects > 0 ? [`  and ${counted(more_effects, 'more effect')}`] : []),
  ];
}
