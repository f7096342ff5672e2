import type { Handlers } from '../../../graph/answers/call.ts';

export const MARK_HANDLERS: Handlers = {};
