import * as z from 'zod';
import { FACT_KINDS, type FactKind, FUSION_SECTIONS, type FusionSection } from '../../fusion.ts';
import { defineOperation } from '../../operation.ts';
import { answerFields, counted, section, textField } from '../answer.ts';
import { renderSpanAnswer, spanAnswerSchema } from '../organisation/span.ts';
import { modelUseLine, modelUseSchema } from '../reasoning/shapes.ts';
import { selectionFields, type Spot, spotLabel, spotSchema } from './shapes.ts';

const TITLES: Record<FusionSection, string> = {
  conflicts: 'Conflicts',
  duplicates: 'Duplicated capabilities',
  integrations: 'Integrations',
};

const detailSchema = z.object({
  /** The route, topic, table, function or version. */
  name: z.string(),
  places: z.array(spotSchema).min(1),
  more_places: z.number().optional(),
  /** Where `places` lead. */
  to: z.array(spotSchema).optional(),
});

const factSchema = z.object({
  /** It stays for as long as the fact is about the same things. */
  id: z.string(),
  section: z.enum(FUSION_SECTIONS),
  kind: z.enum(Object.keys(FACT_KINDS) as FactKind[]),
  title: z.string(),
  /** Repositories, or as `repo//folder` the services of one that holds several. */
  services: z.array(z.string()),
  /** Why it is only heuristic. */
  doubt: z.string().optional(),
  details: z.array(detailSchema),
  total_details: z.number(),
});

const readingSchema = z.object({
  source: z.literal('model'),
  model: z.string(),
  at: z.string(),
  instructions: z.array(z.string()),
  insights: z.array(
    z.object({
      section: z.enum(FUSION_SECTIONS),
      text: z.string(),
      /** The ids of the facts that it cites. */
      facts: z.array(z.string()),
      citations: z.array(spotSchema).min(1),
    }),
  ),
  /** Those whose citations did not hold, or no longer do. */
  withheld: z.number(),
  /** How many facts did not fit into the prompt. */
  unseen: z.number(),
  /** The facts have changed since. */
  is_stale: z.boolean(),
});

const reportSchema = spanAnswerSchema.extend({
  services: z.number(),
  totals: z.record(z.enum(FUSION_SECTIONS), z.object({ certain: z.number(), heuristic: z.number() })),
  facts: z.array(factSchema),
  /** What could not be told. */
  notes: z.array(z.string()),
  /** Both are on the first page alone. */
  reading: readingSchema.optional(),
  model: modelUseSchema.optional(),
});

export type Detail = z.output<typeof detailSchema>;
export type Fact = z.output<typeof factSchema>;
export type Reading = z.output<typeof readingSchema>;
export type FusionReport = z.output<typeof reportSchema>;

export const getFusionReport = defineOperation({
  name: 'get_fusion_report',
  description:
    "Integrations, duplicated capabilities and conflicts between repositories and their services. They are measured from the graph, each with its places. With a provider, a model's reading follows.",
  input: z.strictObject({
    ...selectionFields,
    section: z.enum(FUSION_SECTIONS).optional().describe('Only this section'),
    fact: z.string().trim().min(1).max(40).optional().describe('The id of one fact, for all of its places'),
    ask: z.boolean().default(true).describe('Ask the model when it has no current reading'),
    budget: answerFields.budget,
    offset: answerFields.offset,
  }),
  output: reportSchema,
  scope: 'read',
  toolset: 'org',
  service: 'summarizer',
  cli: { command: 'fuse', positionals: ['repos'] },
  render,
});

export const refineFusion = defineOperation({
  name: 'refine_fusion',
  description:
    'Has a model revise its reading of a fusion report by an instruction. Earlier instructions still hold, and no measured fact changes. It needs a provider.',
  input: z.strictObject({
    instruction: textField('What to change, such as "Only what matters to checkout"').max(500).optional(),
    undo: z.boolean().optional().describe('Take the last instruction back, which needs no model'),
    ...selectionFields,
    budget: answerFields.budget,
  }),
  output: reportSchema,
  scope: 'write',
  toolset: 'org',
  service: 'summarizer',
  cli: { command: 'refine', positionals: ['instruction'] },
  render,
});

export function factLines({ id, title, doubt, details, total_details }: Fact, label = spotLabel): string[] {
  const more = total_details - details.length;
  return [
    `${id} ${title}${doubt ? ` (heuristic: ${doubt})` : ''}`,
    ...details.map(
      ({ name, places, more_places, to }) =>
        `  ${name}: ${places.map(label).join(', ')}${more_places ? ` and ${more_places} more` : ''}${to ? ` -> ${to.map(label).join(', ')}` : ''}`,
    ),
    ...(more > 0 ? [`  (${more} more)`] : []),
  ];
}

function render(report: FusionReport): string {
  const { services, totals, facts, notes, reading, model } = report;
  const tally = FUSION_SECTIONS.map((name) => {
    const { certain, heuristic } = totals[name];
    return `${counted(certain, name.slice(0, -1))}${heuristic > 0 ? ` (and ${heuristic} heuristic)` : ''}`;
  });
  const label = report.span.searched > 1 ? spotLabel : ({ path, line }: Spot): string => `${path}:${line}`;
  const listed = (isHeuristic: boolean): string[] =>
    FUSION_SECTIONS.flatMap((name) =>
      section(
        TITLES[name] + (isHeuristic ? ', heuristic' : ''),
        facts
          .filter((fact) => fact.section === name && Boolean(fact.doubt) === isHeuristic)
          .flatMap((fact) => factLines(fact, label)),
      ),
    );
  const modelLine = model && modelUseLine(model);
  return renderSpanAnswer(report, [
    `Measured among ${counted(services, 'service')}: ${tally.join(', ')}.`,
    ...notes,
    ...listed(false),
    ...listed(true),
    facts.length > 1 && facts.some(isAbridged) && '\nFor all places of a fact, repeat with its id as fact.',
    ...readingLines(reading),
    modelLine && `\n${modelLine}`,
  ]);
}

function isAbridged({ details, total_details }: Fact): boolean {
  return details.length < total_details || details.some(({ more_places }) => more_places);
}

function readingLines(reading: Reading | undefined): string[] {
  if (!reading) return [];
  const { model, instructions, insights, withheld, unseen, is_stale } = reading;
  return [
    `\nWritten by a model (${model})${is_stale ? ', before the latest changes' : ''}. Its citations are checked, its reasoning is not, and it changes no measured fact:`,
    ...instructions.map((text) => `As instructed: ${text}`),
    ...insights.map(
      ({ section, text, facts, citations }) =>
        `- On ${section}: ${text} [${[...facts, ...citations.map(spotLabel)].join(', ')}]`,
    ),
    ...(insights.length === 0 ? ['It has nothing to add.'] : []),
    ...(withheld > 0 ? [`Withheld for want of evidence: ${counted(withheld, 'more claim')}.`] : []),
    ...(unseen > 0 ? [`${counted(unseen, 'fact')} did not fit into its prompt; see model_context_tokens.`] : []),
  ];
}
