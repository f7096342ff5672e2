export const COVERAGE_OPERATIONS = [] as const;
