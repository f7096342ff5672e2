import type { Handlers } from '../../../graph/answers/call.ts';

export const ORGANISATION_HANDLERS: Handlers = {
  find_consumers: async () => (await import('./consumers/answer.ts')).answerConsumers,
  search_symbols: async () => (await import('./search-symbols.ts')).answerSymbolSearch,
  list_projects: async () => (await import('./projects.ts')).answerProjects,
  get_project: async () => (await import('./projects.ts')).answerProject,
  save_project: async () => (await import('./projects.ts')).answerSaving,
  remove_project: async () => (await import('./projects.ts')).answerRemoval,
};
