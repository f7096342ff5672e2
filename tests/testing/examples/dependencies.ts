export const DEPENDENCY_EXAMPLES = {};
