export const HISTORY_OPERATIONS = [] as const;
