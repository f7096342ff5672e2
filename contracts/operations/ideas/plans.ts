import * as z from 'zod';
import { LONGEST_PLAN, MOST_PLANS } from '../../ideas.ts';
import { defineOperation } from '../../operation.ts';
import { answerFields, counted, pageLine, pageSchema, renderLines, section } from '../answer.ts';
import { selectionFields } from '../fusion/shapes.ts';
import { spanLines, spanSchema } from '../organisation/span.ts';
import { modelUseLine, modelUseSchema } from '../reasoning/shapes.ts';
import { ideaLines, ideaSchema, planLabel, turnedDownLine } from './ideas.ts';

const SHOWN_HEADINGS = 6;

const lineSchema = z.object({ text: z.string(), line: z.number() });
const pathField = z.string().min(1).max(1000);

const planSchema = z.object({
  /** Absent for a plan that was sent. */
  repository: z.string().optional(),
  path: z.string(),
  title: z.string(),
  /** Its own first paragraph. */
  opening: z.string().optional(),
  headings: z.array(lineSchema),
  checklist: z.object({ done: z.number(), total: z.number(), next: z.array(lineSchema) }).optional(),
  /** Only its start was read. */
  is_cut: z.literal(true).optional(),
  summary: z.object({ source: z.literal('model'), model: z.string(), text: z.string() }).optional(),
});

const scoutSchema = z.object({
  /** One of the two says where the plans are from. */
  span: spanSchema.optional(),
  folder: z.object({ name: z.string(), sent_at: z.string() }).optional(),
  /** All that this caller has sent. */
  folders: z.array(z.string()),
  total_plans: z.number(),
  plans: z.array(planSchema),
  ideas: z.array(ideaSchema),
  /** Absent until a model has reviewed these plans. */
  review: z.object({ at: z.string(), is_stale: z.boolean() }).optional(),
  turned_down: z.number(),
  notes: z.array(z.string()),
  model: modelUseSchema.optional(),
  page: pageSchema,
});

export type Plan = z.output<typeof planSchema>;
export type Scouted = z.output<typeof scoutSchema>;

export const scoutPlans = defineOperation({
  name: 'scout_plans',
  description:
    'Finds *plan*.md files in the indexed repositories or in a folder, and summarises each. With a provider, a model reviews them together for ideas and patterns.',
  input: z.strictObject({
    folder: pathField
      .optional()
      .describe('A folder in place of the repositories. The command reads it; others send it first, with save_plans'),
    ...selectionFields,
    ask: z.boolean().default(true).describe('Ask the model for the summaries and the review that are missing'),
    redo: z.boolean().optional().describe('Review again although no plan has changed, and retry summaries that failed'),
    budget: answerFields.budget,
    offset: answerFields.offset,
  }),
  output: scoutSchema,
  scope: 'read',
  toolset: 'org',
  service: 'summarizer',
  cli: { command: 'scout', positionals: ['folder'] },
  render({ span, folder, total_plans, plans, ideas, review, turned_down, notes, model, page }) {
    return renderLines([
      ...(span ? spanLines(span) : [`${folder!.name}, as sent at ${folder!.sent_at}`]),
      `${counted(total_plans, 'plan')}${total_plans === 0 ? ': no file is named like *plan*.md' : ''}.`,
      model && modelUseLine(model),
      review?.is_stale && 'The plans have changed since their review.',
      ...notes,
      turnedDownLine(turned_down),
      ...ideaLines(ideas),
      ...section('Plans', plans.flatMap(planLines)),
      pageLine(page),
    ]);
  },
});

export const savePlans = defineOperation({
  name: 'save_plans',
  description:
    "Stores the plans of a folder on the caller's machine for scout_plans. Only their sender sees them, and secrets are masked.",
  input: z.strictObject({
    folder: pathField.describe('What to call the folder. It is never opened'),
    plans: z
      .array(
        z.strictObject({
          path: pathField,
          text: z.string().max(LONGEST_PLAN + 1),
          checkouts: z.array(z.string().max(300)).max(50).optional(),
          opts_out: z.boolean().optional(),
        }),
      )
      .max(MOST_PLANS)
      .describe('Each with its path and text, the names of the checkouts around it, and whether it opts out of models'),
    skipped: z
      .array(z.strictObject({ path: pathField, reason: z.string().max(300) }))
      .max(MOST_PLANS)
      .optional()
      .describe('What could not be read'),
    adds: z.boolean().optional().describe('Add to the plans that were sent before, and do not replace them'),
  }),
  output: z.object({ folder: z.string(), plans: z.number() }),
  scope: 'write',
  toolset: 'org',
  service: 'summarizer',
  cli: { command: 'plans save', positionals: ['folder'] },
  render: ({ folder, plans }) => renderLines([`Stored ${counted(plans, 'plan')} of ${folder}.`]),
});

export const forgetPlans = defineOperation({
  name: 'forget_plans',
  description: 'Deletes the plans that were sent from a folder. What a model wrote about them stays.',
  input: z.strictObject({ folder: pathField.describe('As scout_plans names it') }),
  output: savePlans.output,
  scope: 'write',
  toolset: 'org',
  service: 'summarizer',
  cli: { command: 'plans forget', positionals: ['folder'] },
  render: ({ folder, plans }) => renderLines([`Deleted ${counted(plans, 'plan')} of ${folder}.`]),
});

function planLines(plan: Plan): string[] {
  const { title, opening, headings, checklist, summary, is_cut } = plan;
  const more = headings.length - SHOWN_HEADINGS;
  const sections = headings.slice(0, SHOWN_HEADINGS).map(({ text }) => text);
  return [
    `${planLabel(plan)}: ${title}${checklist ? ` (${checklist.done} of ${checklist.total} done)` : ''}${is_cut ? ' (only its start was read)' : ''}`,
    ...(summary ? [`  By a model: ${summary.text}`] : opening ? [`  ${opening}`] : []),
    ...(summary || sections.length === 0 ? [] : [`  Sections: ${sections.join('; ')}${more > 0 ? '; …' : ''}`]),
    ...(checklist?.next.slice(0, 1).map(({ text, line }) => `  Next, at line ${line}: ${text}`) ?? []),
  ];
}
