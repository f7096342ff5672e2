export const INTENT_OPERATIONS = [] as const;
