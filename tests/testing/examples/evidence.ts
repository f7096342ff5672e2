export const EVIDENCE_EXAMPLES = {};
