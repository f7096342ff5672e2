import type { Handlers } from '../../../graph/answers/call.ts';

export const PULL_HANDLERS: Handlers = {
  review_change: async () => (await import('./review-change.ts')).answerReview,
};
