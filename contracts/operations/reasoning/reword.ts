import * as z from 'zod';
import { LONGEST_REWORDED_TEXT, MOST_REWORDED_TEXTS } from '../../lens.ts';
import { defineOperation } from '../../operation.ts';
import { headerLine, headerSchema, renderLines, repoField } from '../answer.ts';
import { LENSES, modelUseLine, modelUseSchema } from './shapes.ts';

const rewordingSchema = z.object({
  text: z.string(),
  /** `rule`: shortened or split by code. `original`: as it was sent. */
  source: z.enum(['model', 'rule', 'original']),
  model: modelUseSchema,
});
export type Rewording = z.output<typeof rewordingSchema>;

export const reword = defineOperation({
  name: 'reword',
  description:
    'Rewords texts for a reader, or as tldr or bullets, and keeps every identifier. Those two also work without a model. Nothing stored changes.',
  input: z.strictObject({
    lens: z.enum(LENSES).describe('Who reads it, or its form'),
    texts: z
      .array(z.string().trim().min(1).max(LONGEST_REWORDED_TEXT))
      .min(1)
      .max(MOST_REWORDED_TEXTS)
      .describe('Each is reworded apart'),
    repo: repoField.describe('The repository that the texts are about'),
  }),
  /** One rewording for each text, in order. */
  output: z.object({ repository: headerSchema, lens: z.enum(LENSES), rewordings: z.array(rewordingSchema) }),
  scope: 'read',
  toolset: 'knowledge',
  service: 'summarizer',
  cli: { command: 'reword', positionals: ['lens', 'texts'] },
  render: ({ repository, rewordings }) =>
    renderLines([
      headerLine(repository),
      ...new Set(rewordings.map(({ model }) => modelUseLine(model))),
      ...rewordings.map(({ text, source, model }) => {
        const mark = { model: `By a model (${model.name})`, rule: 'By rule', original: 'Unchanged' }[source];
        return `\n${mark}:\n${text}`;
      }),
    ]),
});
