import type { Handlers } from '../../../graph/answers/call.ts';

export const FINDING_HANDLERS: Handlers = {};
