import type { Handlers } from '../../../graph/answers/call.ts';

export const PAGE_HANDLERS: Handlers = {
  generate_docs: async () => (await import('./generate-docs.ts')).answerDocs,
};
