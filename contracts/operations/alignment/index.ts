import { checkAlignment } from './check-alignment.ts';
import { declareIntent } from './declare-intent.ts';
import { listAlignmentChecks } from './list-alignment-checks.ts';

export const ALIGNMENT_OPERATIONS = [declareIntent, checkAlignment, listAlignmentChecks] as const;
