import { type Handlers, inRepository } from '../../../graph/answers/call.ts';

export const ENDPOINT_HANDLERS: Handlers = {
  get_api_surface: async () => inRepository((await import('./get-api-surface.ts')).answerSurface),
};
