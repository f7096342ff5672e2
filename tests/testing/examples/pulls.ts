export const PULL_EXAMPLES = {};
