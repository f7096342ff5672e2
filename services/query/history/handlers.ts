import { type Handlers, inRepository } from '../../../graph/answers/call.ts';

export const HISTORY_HANDLERS: Handlers = {
  get_history: async () => inRepository((await import('./get-history.ts')).answerHistory),
  get_owner: async () => inRepository((await import('./get-owner.ts')).answerOwner),
  route_incident: async () => (await import('./route-incident.ts')).answerIncident,
};
