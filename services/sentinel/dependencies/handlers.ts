import type { Handlers } from '../../../graph/answers/call.ts';

export const DEPENDENCY_HANDLERS: Handlers = {};
