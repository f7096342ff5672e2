import type { Handlers } from '../../../graph/answers/call.ts';

export const MARK_HANDLERS: Handlers = {
  list_deprecations: async () => (await import('./list-deprecations.ts')).answerDeprecations,
};
