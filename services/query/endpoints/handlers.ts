import type { Handlers } from '../../../graph/answers/call.ts';

export const ENDPOINT_HANDLERS: Handlers = {};
