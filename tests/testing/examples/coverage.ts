export const COVERAGE_EXAMPLES = {};
