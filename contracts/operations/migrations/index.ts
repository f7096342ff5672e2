export const MIGRATION_OPERATIONS = [] as const;
