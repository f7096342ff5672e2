import * as z from 'zod';
import { defineOperation } from '../../operation.ts';
import { answerFields, answerOrMiss, answerSchema, counted, textField } from '../answer.ts';
import { placed, placeSchema, subjectSchema } from './shapes.ts';

const KINDS = ['gap', 'untested', 'churn', 'hidden_coupling'] as const;

const scale = z.int().min(1).max(5);

const suggestionSchema = z.object({
  kind: z.enum(KINDS),
  title: z.string(),
  feature: subjectSchema.optional(),
  value: scale,
  effort: scale,
  /** Value over effort. */
  ratio: z.number(),
  /** Only what a decision asks for, and no code holds yet, has no place. */
  evidence: z.array(placeSchema.partial().extend({ text: z.string() })).min(1),
});

const suggestionsSchema = answerSchema.extend({
  features: z.number(),
  /** What could not be looked at. */
  notes: z.array(z.string()),
  suggestions: z.array(suggestionSchema),
});

export type Suggestion = z.output<typeof suggestionSchema>;
export type Suggestions = z.output<typeof suggestionsSchema>;

export const getSuggestions = defineOperation({
  name: 'get_suggestions',
  description:
    'What to work on next, ranked by value over effort. It draws on review gaps, untested features, churn and hidden coupling.',
  input: z.strictObject({
    feature: textField('Only for this feature, or those in this folder').optional(),
    kind: z.enum(KINDS).optional().describe('Only this kind'),
    ...answerFields,
  }),
  scope: 'read',
  toolset: 'quality',
  service: 'sentinel',
  cli: { command: 'suggest', positionals: ['feature'] },
  ...answerOrMiss(suggestionsSchema, ({ features, notes, suggestions, page }) => [
    `${counted(page.total, 'suggestion')} for ${counted(features, 'feature')}. Value and effort are estimates, from 1 to 5.`,
    ...notes,
    ...suggestions.flatMap(({ kind, title, value, effort, evidence }, index) => [
      `\n${page.offset + index + 1}. ${title} [${kind.replace('_', ' ')}; value ${value}, effort ${effort}]`,
      ...evidence.map((each) => `  ${placed(each, each.text)}`),
    ]),
  ]),
});
