import { getPatternEvidence } from './get-pattern-evidence.ts';
import { getRules } from './get-rules.ts';
import { searchStructure } from './search-structure.ts';

export const RULE_OPERATIONS = [getRules, getPatternEvidence, searchStructure] as const;
