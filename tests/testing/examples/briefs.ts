export const BRIEF_EXAMPLES = {};
