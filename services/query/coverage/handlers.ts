import type { Handlers } from '../../../graph/answers/call.ts';

export const COVERAGE_HANDLERS: Handlers = {};
