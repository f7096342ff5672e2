import type { Handlers } from '../../../graph/answers/call.ts';

export const ALIGNMENT_HANDLERS: Handlers = {};
