import type { Handlers } from '../../../graph/answers/call.ts';

export const BRIEF_HANDLERS: Handlers = {};
