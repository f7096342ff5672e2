export const STRUCTURE_EXAMPLES = {};
