import { migrateConsumers, pushMigration } from './migrate-consumers.ts';

export const MIGRATION_OPERATIONS = [migrateConsumers, pushMigration] as const;
