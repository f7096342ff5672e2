import { getReview } from './get-review.ts';
import { getSuggestions } from './get-suggestions.ts';
import { reviewExactFlow } from './review-exact-flow.ts';

export const EVIDENCE_OPERATIONS = [getReview, reviewExactFlow, getSuggestions] as const;
