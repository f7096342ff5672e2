import * as z from 'zod';
import { defineOperation } from '../../operation.ts';
import { MAX_ISSUE_CHARACTERS } from '../../pages.ts';
import { answerFields, headerLine, headerSchema, MAX_BUDGET, renderLines, repoField, textField } from '../answer.ts';
import { idField } from '../intent/shapes.ts';
import { projectField } from '../organisation/span.ts';

export const DEFAULT_TOKENS = 4000;

const briefSchema = z.object({
  repository: headerSchema,
  /** The whole brief, in Markdown. */
  text: z.string(),
  /** Estimated from its bytes. */
  tokens: z.number(),
  /** The code that it names as relevant, the likeliest first. */
  places: z.array(z.object({ id: z.string(), path: z.string(), start: z.number(), end: z.number() })),
  /** The pins of those that it holds. */
  assets: z.array(z.string()),
  left_out: z.array(z.string()),
});

const refusalSchema = z.object({
  repository: headerSchema,
  /** What is no longer as it was. */
  cannot_rebuild: z.array(z.string()),
});

export type Brief = z.output<typeof briefSchema>;
export type BriefAnswer = Brief | z.output<typeof refusalSchema>;

export const exportTaskPrompt = defineOperation({
  name: 'export_task_prompt',
  description:
    'A brief for a task or an issue, within a token budget. It has the relevant code, what to reuse, impact, rules, ' +
    'decisions, notes, tests and how to prove the work done, and says what it left out.',
  input: z.strictObject({
    task: textField('What is to be done').optional(),
    issue: z.string().trim().min(1).max(MAX_ISSUE_CHARACTERS).optional().describe("An issue's text, quoted as data"),
    change_task: idField('The id of a change task to work on').optional(),
    assets: z
      .array(z.string().max(150))
      .max(50)
      .optional()
      .describe('Library assets, as id or id@version. Default: the enabled ones'),
    tokens: z.int().min(1000).max(100_000).optional().describe(`Most tokens, default ${DEFAULT_TOKENS}`),
    rebuild: z.string().min(1).max(MAX_BUDGET).optional().describe('An earlier brief, to build again byte for byte'),
    project: projectField,
    repo: repoField,
    budget: answerFields.budget.describe('Most bytes, where that is less than the tokens allow'),
  }),
  output: z.union([briefSchema, refusalSchema]),
  scope: 'read',
  toolset: 'knowledge',
  service: 'query',
  cli: { command: 'prompt', positionals: ['task'] },
  missed: (answer) => 'cannot_rebuild' in answer,
  render: (answer) =>
    'text' in answer
      ? answer.text
      : renderLines([
          headerLine(answer.repository),
          'This brief cannot be rebuilt byte for byte:',
          ...answer.cannot_rebuild.map((reason) => `- ${reason}`),
        ]),
});
