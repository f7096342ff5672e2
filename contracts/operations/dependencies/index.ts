export const DEPENDENCY_OPERATIONS = [] as const;
