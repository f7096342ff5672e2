import * as z from 'zod';
import { clipped } from '../../../graph/answers/views.ts';
import { ModelFailure } from '../models/failure.ts';
import { grounded } from '../models/grounding.ts';

export const MAX_TEXT = 500;
export const MAX_SHORT_TEXT = 240;

/** The length stops a small model that repeats itself. */
export function sentences(description: string, maxLength = MAX_TEXT): z.ZodString {
  return z.string().meta({ description, maxLength });
}

export function groundedSummary(text: string, material: string): string {
  const kept = clipped(grounded(text, material), MAX_TEXT);
  if (/\p{L}/u.test(kept)) return kept;
  throw new ModelFailure('malformed', 'The summary was empty, or named only what the code does not have.');
}
