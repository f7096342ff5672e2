export const BRIEF_OPERATIONS = [] as const;
