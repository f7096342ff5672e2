import * as z from 'zod';
import { defineOperation } from '../../operation.ts';
import { answerFields, pageLine, pageSchema, renderLines } from '../answer.ts';
import { reviewLines, reviewSchema } from './review.ts';

const outputSchema = z.object({
  repository: z.string(),
  number: z.number(),
  /** Of the job. With any but `done`, a review that is there may be of an earlier commit. */
  state: z.enum(['none', 'queued', 'running', 'done', 'skipped', 'failed']),
  /** Why there is no review, or why the last attempt failed. */
  reason: z.string().optional(),
  reviewed_at: z.string().optional(),
  title: z.string().optional(),
  /** The branch that it is to be merged into. */
  target: z.string().optional(),
  /** The host's id of the comment. */
  comment: z.number().optional(),
  review: reviewSchema.optional(),
  page: pageSchema.optional(),
});

export type PullAnswer = z.output<typeof outputSchema>;

export const getPrReview = defineOperation({
  name: 'get_pr_review',
  description:
    'The latest automatic review of a pull request or merge request, and whether a newer one is under way. ' +
    'Only a platform makes them.',
  input: z.strictObject({
    number: z.int().min(1).describe('Its number on the host'),
    again: z
      .boolean()
      .optional()
      .describe('Review the same commit now, with every repository that you see. Nothing is posted'),
    ...answerFields,
  }),
  output: outputSchema,
  scope: 'read',
  toolset: 'quality',
  service: 'sentinel',
  cli: { command: 'pr-review', positionals: ['number'] },
  render({ repository, number, state, reason, reviewed_at, title, target, review, page }) {
    const standing = {
      none: 'there is no review',
      queued: 'a review is queued',
      running: 'a review is running',
      done: 'reviewed',
      skipped: 'not reviewed',
      failed: 'the last attempt failed',
    }[state];
    return renderLines([
      `${repository}#${number}: ${standing}${reason ? `: ${reason.replace(/\.$/, '')}` : ''}.`,
      review &&
        `${state === 'done' ? 'Review' : 'The last review, which may be of an earlier commit,'} of ${title ? `${JSON.stringify(title)} ` : 'the change '}into ${target}, at ${reviewed_at}:`,
      ...(review ? reviewLines(review) : []),
      page && pageLine(page),
    ]);
  },
});
