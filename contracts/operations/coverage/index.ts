import { getTestEvidence } from './get-test-evidence.ts';
import { saveTestEvidence } from './save-test-evidence.ts';

export const COVERAGE_OPERATIONS = [getTestEvidence, saveTestEvidence] as const;
