export const REASONING_OPERATIONS = [] as const;
