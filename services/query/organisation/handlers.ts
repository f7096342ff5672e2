import type { Handlers } from '../../../graph/answers/call.ts';

export const ORGANISATION_HANDLERS: Handlers = {};
