export const MIGRATION_EXAMPLES = {};
