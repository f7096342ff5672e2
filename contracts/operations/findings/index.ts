export const FINDING_OPERATIONS = [] as const;
