export const ALIGNMENT_EXAMPLES = {};
