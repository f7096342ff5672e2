import { type Handlers, inRepository } from '../../../graph/answers/call.ts';

export const BROWSING_HANDLERS: Handlers = {
  list_files: async () => inRepository((await import('./list-files.ts')).answerFiles),
  get_node: async () => inRepository((await import('./get-node.ts')).answerNode),
  get_source_links: async () => inRepository((await import('./get-source-links.ts')).answerSourceLinks),
};
