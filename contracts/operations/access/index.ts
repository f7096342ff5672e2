export const ACCESS_OPERATIONS = [] as const;
