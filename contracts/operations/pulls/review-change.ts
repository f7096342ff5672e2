import * as z from 'zod';
import { defineOperation } from '../../operation.ts';
import { REVIEW_CHECK_NAMES } from '../../pulls.ts';
import { baseField, checkoutFields, forPrograms, MAX_GOAL } from '../alignment/fields.ts';
import { answerFields, answerSchema, renderAnswer } from '../answer.ts';
import { failOnSchema, reviewLines, reviewSchema } from './review.ts';

export const checksField = z.array(z.enum(REVIEW_CHECK_NAMES)).min(1).optional();

const outputSchema = answerSchema.extend({
  ...reviewSchema.shape,
  /** The whole review as Markdown or SARIF, where that was asked for. It is not paged. */
  document: z.string().optional(),
});

export type ReviewAnswer = z.output<typeof outputSchema>;

export const reviewChange = defineOperation({
  name: 'review_change',
  description:
    'Reviews a change as a pull request: risk, rules, new findings, alignment, and what breaks here and in other repositories. ' +
    "It compares from the merge base, and the base's rules judge it. The exit status is 1 unless it passes.",
  input: z.strictObject({
    base: baseField.describe('The branch or commit that the change is to be merged into'),
    head: baseField.describe('For a repository that is indexed from a remote: the branch or commit to review'),
    goal: z.string().trim().max(MAX_GOAL).optional().describe("What it is for. By default, its commits' messages"),
    checks: checksField.describe("Only these. By default, those of the repository's review policy"),
    fail_on: failOnSchema.optional().describe("The least severity that fails it. By default the policy's, or high"),
    with_model: z.boolean().optional().describe('A model comments on the changed lines too'),
    format: z.enum(['text', 'markdown', 'sarif']).optional().describe('Default text'),
    diff: z.string().max(8_000_000).optional().describe('The change as a unified diff, in place of what git has'),
    worktree: forPrograms(checkoutFields.worktree, 'The checkout that the diff is of'),
    branch: checkoutFields.branch,
    commits: forPrograms(z.string().max(100_000).optional(), "The diff's commit messages, to infer a goal from"),
    ...answerFields,
  }),
  output: outputSchema,
  scope: 'read',
  toolset: 'quality',
  service: 'sentinel',
  cli: { command: 'review-change', positionals: ['base'] },
  missed: ({ gate }) => gate.status !== 'passed',
  render: (answer) => answer.document ?? renderAnswer(answer, reviewLines(answer)),
});
