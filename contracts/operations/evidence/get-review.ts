import * as z from 'zod';
import { VERDICTS } from '../../alignment.ts';
import { defineOperation } from '../../operation.ts';
import { answerFields, answerOrMiss, answerSchema, counted, rangeLabel, section, textField } from '../answer.ts';
import { citationSchema, modelUseLine, modelUseSchema } from '../reasoning/shapes.ts';
import { type Expectation, placed, placeSchema, reviewSchema, type Row, tallyLabel } from './shapes.ts';

/** The last complete review by a model. All its text is a model's. */
const opinionSchema = z.object({
  source: z.literal('model'),
  model: z.string(),
  at: z.string(),
  /** Neither the feature's files nor what is asked of it have changed since. */
  is_current: z.boolean(),
  functions_shown: z.number(),
  /** Those whose statement and cited code are unchanged. */
  objections: z.array(
    z.object({
      verdict: z.enum(['partial', 'drift']),
      statement: z.string(),
      text: z.string(),
      citations: z.array(citationSchema).min(1),
    }),
  ),
  lapsed: z.number(),
  withheld: z.number(),
});

/** One feature has its `gaps` and `expected` paged. Each of several has its first gaps alone. */
const entrySchema = reviewSchema.extend({
  /** Present when a model's objection has lowered `verdict`. `fidelity` is always the code's. */
  verdict_by_code: z.enum(VERDICTS).optional(),
  totals: z.object({ gaps: z.number(), expected: z.number(), functions: z.number() }),
  /** How it really works, from the graph. Only for one feature, on the first page. */
  works: z.array(placeSchema.extend({ text: z.string() })).optional(),
  opinion: opinionSchema.optional(),
});

const reviewsSchema = answerSchema.extend({
  /** Of all the features that were asked about. Its verdict is the gravest of theirs. */
  rollup: z.object({
    verdict: z.enum(VERDICTS),
    features: z.number(),
    verdicts: z.record(z.enum(VERDICTS), z.number()),
    with_intent: z.number(),
  }),
  /** When a model's review was asked for. */
  model: modelUseSchema.optional(),
  /** The gravest first. */
  reviews: z.array(entrySchema),
});

export type OpinionView = z.output<typeof opinionSchema>;
export type ReviewEntry = z.output<typeof entrySchema>;
export type Reviews = z.output<typeof reviewsSchema>;

export const getReview = defineOperation({
  name: 'get_review',
  description:
    'Holds each feature against its approved decisions, anchors and test evidence. It is aligned, partial, drift or unverified, with its gaps.',
  input: z.strictObject({
    feature: textField('A feature, a decision id, or code in or around features. Default: all').optional(),
    verdict: z.enum(VERDICTS).optional().describe('List only features with this verdict'),
    with_model: z.boolean().optional().describe('Also have the configured model read the code. It can only object'),
    ...answerFields,
  }),
  scope: 'read',
  toolset: 'quality',
  service: 'sentinel',
  cli: { command: 'review', positionals: ['feature'] },
  ...answerOrMiss(reviewsSchema, reviewLines),
});

function reviewLines({ rollup, model, reviews }: Reviews): (string | false | undefined)[] {
  const { verdict, features, verdicts, with_intent } = rollup;
  const failure = model && modelUseLine(model);
  const modelLine = failure && `${failure} No new review by a model was kept.`;
  if (features === 0) return ['There are no features to review: the index holds no product code.'];
  if (features === 1 && reviews[0]) return [modelLine, ...detailLines(reviews[0])];
  return [
    `${verdict}: of ${counted(features, 'feature')}, ${tallyLabel(verdicts)}. Decisions or anchors ask something of ${with_intent}.`,
    modelLine,
    reviews.length > 0 && 'Name a feature for its gaps, its reasons and how it works. "?" is not checked.\n',
    ...reviews.flatMap((review) => [
      titleLine(review),
      `  ${review.fidelity.map(({ aspect, answer }) => `${words(aspect)} ${answer === 'not_checked' ? '?' : answer}`).join(', ')}`,
    ]),
  ];
}

function titleLine({ feature, verdict, verdict_by_code, headline }: ReviewEntry): string {
  const lowered = verdict_by_code ? ` (lowered by a model, from ${verdict_by_code})` : '';
  return `${verdict}${lowered} ${feature.id} ${feature.name}: ${headline}`;
}

function detailLines(review: ReviewEntry): string[] {
  const { fidelity, gaps, expected, works = [], opinion, totals } = review;
  return [
    titleLine(review),
    ...section('Fidelity', fidelity.map(rowLine)),
    ...(opinion ? opinionLines(opinion, totals.functions) : []),
    ...section(
      'How it really works',
      works.map((each) => placed(each, each.text)),
    ),
    ...section(
      'Gaps',
      gaps.map((gap) => `[${gap.allows}] ${placed(gap, gap.text)}`),
    ),
    ...section('Expected', expected.map(expectationLine)),
  ];
}

function rowLine({ aspect, answer, reason }: Row): string {
  return `${words(aspect).padEnd(20)} ${words(answer).padEnd(12)} ${reason}`;
}

function expectationLine(expectation: Expectation): string {
  const { source, decision, text, outcome, reason } = expectation;
  const state = outcome === 'prose' ? 'prose, not checked' : words(outcome);
  return `[${state}] ${placed(expectation, `${text} (${decision ?? source})`)}${reason ? `: ${reason}` : ''}`;
}

function opinionLines(opinion: OpinionView, functions: number): string[] {
  const { model, at, is_current, functions_shown, objections, lapsed, withheld } = opinion;
  const age = is_current ? '' : ' Code or intent has changed since.';
  return [
    `\nBy a model (${model}, ${at.slice(0, 10)}), which saw ${functions_shown} of ${counted(functions, 'function')}.${age} Its citations are checked, and its reasoning is not:`,
    ...objections.map(({ verdict, statement, text, citations }) => {
      const places = citations.map((each) => `${each.path}:${rangeLabel(each)}`).join(', ');
      return `[${verdict}] ${text} [${places}] Against: "${statement}"`;
    }),
    ...(objections.length === 0 ? ['It has no standing objection, which proves nothing.'] : []),
    ...(lapsed > 0 ? [`Lapsed, since their code or statement changed: ${counted(lapsed, 'objection')}.`] : []),
    ...(withheld > 0 ? [`Withheld for want of evidence: ${counted(withheld, 'objection')}.`] : []),
  ];
}

function words(name: string): string {
  return name.replaceAll('_', ' ');
}
