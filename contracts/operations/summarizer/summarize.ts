import * as z from 'zod';
import { defineOperation } from '../../operation.ts';
import { counted, headerLine, headerSchema, renderLines, repoField } from '../answer.ts';
import { dollars, hasFailed, jobLine, jobSchema } from '../jobs.ts';

export const DEFAULT_MAX_COST = 5;

const estimateSchema = z.object({
  model: z.string(),
  files: z.number().describe('The files that need a summary.'),
  groups: z.number().describe('The features, components and systems that need one, at most.'),
  summarized_files: z.number(),
  calls: z.number(),
  input_tokens: z.number(),
  output_tokens: z.number(),
  cost: z.number().optional().describe("US dollars. Absent when the model's price is not known."),
});
export type Estimate = z.output<typeof estimateSchema>;

export const summarize = defineOperation({
  name: 'summarize',
  description:
    'Has a model summarize the files, symbols, features and systems that lack a summary, most central first. ' +
    'It sends code to the provider and costs money. Follow its job with get_job.',
  input: z.strictObject({
    repo: repoField,
    estimate: z.boolean().default(false).describe('Only say what it would cost. Nothing is sent.'),
    max_cost: z.number().min(0).optional().describe(`The most US dollars to spend. By default, ${DEFAULT_MAX_COST}.`),
    max_tokens: z.int().min(0).max(1e12).default(5_000_000).describe('The most tokens to use, whatever their price.'),
    redo: z.boolean().default(false).describe('Also replace what another model wrote.'),
  }),
  output: z.object({
    repository: headerSchema,
    estimate: estimateSchema,
    caps: z.object({ cost: z.number(), tokens: z.number() }),
    refusal: z.string().optional().describe('Why a job could not start.'),
    job: jobSchema.optional(),
  }),
  scope: 'admin',
  toolset: 'admin',
  service: 'summarizer',
  cli: { command: 'summarize', positionals: [] },
  render: ({ repository, estimate, caps, refusal, job }) =>
    renderLines([headerLine(repository), ...estimateLines(estimate, caps), refusal, job && jobLine(job)]),
  missed: ({ job }) => job !== undefined && hasFailed(job),
  jobs: ({ job }) => (job ? [job.id] : []),
});

function estimateLines(estimate: Estimate, caps: { cost: number; tokens: number }): string[] {
  const { model, files, groups, summarized_files, calls, input_tokens, output_tokens, cost } = estimate;
  const done = `${counted(summarized_files, 'file')} summarized already`;
  if (calls === 0) return [`Nothing to pay for: ${done}.`];
  const price = cost === undefined ? 'at an unknown price (model_price sets one)' : `about ${dollars(cost)}`;
  const isOverCap = (cost ?? 0) > caps.cost || input_tokens + output_tokens > caps.tokens;
  return [
    `To summarize: ${counted(files, 'file')} and ${counted(groups, 'group')} (features, components, systems); ${done}.`,
    `Estimate for ${model}: ${counted(calls, 'call')}, ${input_tokens} tokens in and ${output_tokens} out, ${price}.`,
    `Cap: ${cost === undefined ? '' : `${dollars(caps.cost)} and `}${caps.tokens} tokens${isOverCap ? ', which will not cover all of it' : ''}.`,
  ];
}
