import type { Handlers } from '../../../graph/answers/call.ts';

export const HISTORY_HANDLERS: Handlers = {};
