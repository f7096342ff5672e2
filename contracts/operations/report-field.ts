import * as z from 'zod';
import { MAX_REPORT_CHARACTERS } from '../search.ts';

/** Text that may be a whole bug report, or the description of a pull request. */
export function reportField(description: string): z.ZodString {
  return z.string().trim().min(1).max(MAX_REPORT_CHARACTERS).describe(description);
}
