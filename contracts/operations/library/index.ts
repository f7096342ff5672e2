export const LIBRARY_OPERATIONS = [] as const;
