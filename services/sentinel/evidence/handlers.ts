import type { Handlers } from '../../../graph/answers/call.ts';

export const EVIDENCE_HANDLERS: Handlers = {};
