import type { Handlers } from '../../../graph/answers/call.ts';

export const ACCESS_HANDLERS: Handlers = {};
