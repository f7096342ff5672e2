export const FINDING_EXAMPLES = {};
