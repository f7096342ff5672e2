export const INTENT_EXAMPLES = {};
