import type { FileRecord } from '../../contracts/repository.ts';
import type { Context } from '../answers/context.ts';
import type { Rule } from './rules.ts';

/** What one predicate finds wrong. */
export interface Breach {
  path: string;
  line: number;
  message: string;
  /** Tells it from the rule's other breaches in this file. It holds neither a line nor the file's own path. */
  subject: string;
}

/** A file in which a breach may have been missed. */
export interface Doubt {
  path: string;
  reason: string;
}

export interface Checking {
  context: Context;
  rule: Rule;
  /** The source files that the rule governs, and that were asked about. */
  files: readonly FileRecord[];
}
