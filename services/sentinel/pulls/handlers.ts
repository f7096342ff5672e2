import type { Handlers } from '../../../graph/answers/call.ts';

export const PULL_HANDLERS: Handlers = {};
