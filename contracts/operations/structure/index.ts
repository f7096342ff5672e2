export const STRUCTURE_OPERATIONS = [] as const;
