import type { Handlers } from '../../../graph/answers/call.ts';

export const STRUCTURE_HANDLERS: Handlers = {};
