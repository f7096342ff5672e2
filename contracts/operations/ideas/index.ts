export const IDEA_OPERATIONS = [] as const;
