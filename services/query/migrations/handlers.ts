import type { Handlers } from '../../../graph/answers/call.ts';

export const MIGRATION_HANDLERS: Handlers = {};
