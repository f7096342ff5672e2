import type { Handlers } from '../../../graph/answers/call.ts';

export const PAGE_HANDLERS: Handlers = {};
