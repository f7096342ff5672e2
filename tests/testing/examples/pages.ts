export const PAGE_EXAMPLES = {};
