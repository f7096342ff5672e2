export const IDEA_EXAMPLES = {};
