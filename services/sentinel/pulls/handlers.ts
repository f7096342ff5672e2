import type { Handlers } from '../../../graph/answers/call.ts';

export const PULL_HANDLERS: Handlers = {
  review_change: async () => (await import('./review-change.ts')).answerReview,
  get_pr_review: async () => (await import('./stored.ts')).answerPullReview,
  get_review_policy: async () => (await import('./stored.ts')).answerPolicy,
};
