import { reviewChange } from './review-change.ts';

export const PULL_OPERATIONS = [reviewChange] as const;
