import type { Handlers } from '../../../graph/answers/call.ts';

export const INTEGRATION_HANDLERS: Handlers = {
  bootstrap_client: async () => (await import('./tours/bootstrap-client.ts')).answerKit,
  start_integration_walk: async () => (await import('./tours/walk.ts')).answerWalk,
  follow_change: async () => (await import('./platform/follow-change.ts')).answerFollowing,
};
