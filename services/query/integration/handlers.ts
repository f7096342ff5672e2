import type { Handlers } from '../../../graph/answers/call.ts';

export const INTEGRATION_HANDLERS: Handlers = {};
