import { getPrReview } from './get-pr-review.ts';
import { getReviewPolicy, setAutoReview } from './policy.ts';
import { reviewChange } from './review-change.ts';

export const PULL_OPERATIONS = [reviewChange, getPrReview, getReviewPolicy, setAutoReview] as const;
