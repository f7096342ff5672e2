export const ACCESS_EXAMPLES = {};
