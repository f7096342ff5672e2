export const LIBRARY_EXAMPLES = {};
