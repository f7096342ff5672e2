import { type Handlers, inRepository } from '../../../graph/answers/call.ts';

export const EVIDENCE_HANDLERS: Handlers = {
  get_review: async () => (await import('./review/get-review.ts')).answerReview,
  review_exact_flow: async () => inRepository((await import('./flows/review-exact-flow.ts')).answerFlows),
  get_suggestions: async () => inRepository((await import('./suggestions/get-suggestions.ts')).answerSuggestions),
};
