export const RULE_OPERATIONS = [] as const;
