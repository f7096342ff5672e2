export const HISTORY_EXAMPLES = {};
