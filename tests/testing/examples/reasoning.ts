export const REASONING_EXAMPLES = {};
