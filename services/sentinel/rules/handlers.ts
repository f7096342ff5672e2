import type { Handlers } from '../../../graph/answers/call.ts';

export const RULE_HANDLERS: Handlers = {};
