import * as z from 'zod';
import { defineOperation } from '../../operation.ts';
import { MAX_ISSUE_CHARACTERS } from '../../pages.ts';
import { answerFields, answerSchema, renderAnswer, textField } from '../answer.ts';
import { contextResultSchema } from './result.ts';

/** The page counts lines, of all the files in a row. */
const docsSchema = answerSchema.extend({
  /** Of all that the files say but the revision. Pages belong together when both are the same. */
  digest: z.string(),
  /** Whole lines, each with its line feed. A file may go on in the next page. */
  files: z.array(z.object({ path: z.string(), first_line: z.number(), text: z.string() })),
  /** Only on the first page. */
  result: contextResultSchema.optional(),
});

export type Docs = z.output<typeof docsSchema>;

export const generateDocs = defineOperation({
  name: 'generate_docs',
  description:
    'Context pages for a repository or a task. They are CONTEXT.md, a ranked file index, signatures, pages on parts and modules, and ranked business logic and risks as JSON.',
  input: z.strictObject({
    focus: textField('A subject that steers the ranking').optional(),
    issue: z
      .string()
      .trim()
      .min(1)
      .max(MAX_ISSUE_CHARACTERS)
      .optional()
      .describe('The text of an issue that steers the ranking'),
    full: z.boolean().default(false).describe('Index every file, and give every part and module a page'),
    tokens: z.int().min(500).max(500_000).default(8000).describe('Most tokens of signatures'),
    narrate: z.boolean().default(true).describe('Ask a model for introductions, if a provider is named'),
    file: textField('Only this file of the set, such as FILES.md').optional(),
    ...answerFields,
  }),
  output: docsSchema,
  scope: 'read',
  toolset: 'knowledge',
  service: 'query',
  cli: { command: 'context', positionals: [] },
  render: (answer) =>
    renderAnswer(
      answer,
      answer.files.map(
        ({ path, first_line, text }) =>
          `\n==> ${path}${first_line > 1 ? `, from line ${first_line}` : ''} <==\n${text.slice(0, -1)}`,
      ),
    ),
});
