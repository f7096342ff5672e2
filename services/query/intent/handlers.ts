import type { Handlers } from '../../../graph/answers/call.ts';

export const INTENT_HANDLERS: Handlers = {};
