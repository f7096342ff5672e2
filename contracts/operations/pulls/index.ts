export const PULL_OPERATIONS = [] as const;
