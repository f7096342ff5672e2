import type { Handlers } from '../../../graph/answers/call.ts';

export const MIGRATION_HANDLERS: Handlers = {
  migrate_consumers: async () => (await import('./answer.ts')).answerMigration,
  push_migration: async () => (await import('./answer.ts')).answerPush,
};
