export const MARK_EXAMPLES = {};
