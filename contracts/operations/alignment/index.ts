export const ALIGNMENT_OPERATIONS = [] as const;
