import type { Handlers } from '../../../graph/answers/call.ts';

export const ALIGNMENT_HANDLERS: Handlers = {
  declare_intent: async () => (await import('./declare-intent.ts')).answerDeclaration,
  check_alignment: async () => (await import('./check-alignment.ts')).answerAlignment,
  list_alignment_checks: async () => (await import('./records.ts')).listChecks,
};
