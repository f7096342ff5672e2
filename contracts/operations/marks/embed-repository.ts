import * as z from 'zod';
import { defineOperation } from '../../operation.ts';
import { counted, headerLine, headerSchema, renderLines, repoField } from '../answer.ts';
import { hasFailed, jobLine, jobSchema } from '../jobs.ts';

export const embedRepository = defineOperation({
  name: 'embed_repository',
  description:
    'Has a model embed the code that lacks vectors, so that query_codebase also searches by meaning. ' +
    'With an endpoint, it sends code there and may cost money. Follow its job with get_job.',
  input: z.strictObject({
    repo: repoField,
    estimate: z.boolean().default(false).describe('Only say how much there is to embed. Nothing is sent.'),
    max_tokens: z.int().min(0).max(1e12).default(10_000_000).describe('The most tokens to send to an endpoint.'),
    redo: z.boolean().default(false).describe('Replace all vectors, as when the model behind a name has changed.'),
  }),
  output: z.object({
    repository: headerSchema,
    model: z.string().optional(),
    files: z.number().describe('The files that lack vectors.'),
    embedded_files: z.number(),
    estimate: z.object({ passages: z.number(), tokens: z.number() }).optional(),
    refusal: z.string().optional().describe('Why a job could not start.'),
    job: jobSchema.optional(),
  }),
  scope: 'admin',
  toolset: 'admin',
  service: 'summarizer',
  cli: { command: 'embed', positionals: [] },
  render: ({ repository, model, files, embedded_files, estimate, refusal, job }) =>
    renderLines([
      headerLine(repository),
      `To embed${model ? ` with ${model}` : ''}: ${counted(files, 'file')}; ${embedded_files} embedded already.`,
      estimate && `Estimate: ${counted(estimate.passages, 'passage')}, about ${estimate.tokens} tokens.`,
      refusal,
      job && jobLine(job),
    ]),
  missed: ({ job }) => job !== undefined && hasFailed(job),
  jobs: ({ job }) => (job ? [job.id] : []),
});
