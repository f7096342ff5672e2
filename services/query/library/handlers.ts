import type { Handlers } from '../../../graph/answers/call.ts';

export const LIBRARY_HANDLERS: Handlers = {};
