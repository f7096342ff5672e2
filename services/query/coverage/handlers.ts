import { type Handlers, inRepository } from '../../../graph/answers/call.ts';

export const COVERAGE_HANDLERS: Handlers = {
  get_test_evidence: async () => inRepository((await import('./get-test-evidence.ts')).answerTestEvidence),
  save_test_evidence: async () => (await import('./save-test-evidence.ts')).answerSaveEvidence,
};
