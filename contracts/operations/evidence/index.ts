export const EVIDENCE_OPERATIONS = [] as const;
