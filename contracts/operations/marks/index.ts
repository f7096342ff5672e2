export const MARK_OPERATIONS = [] as const;
