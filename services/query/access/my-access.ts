import type { getMyAccess } from '../../../contracts/operations/access/insight.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { FoundOf } from '../../../graph/answers/context.ts';
import { compareText } from '../../../graph/collections.ts';
import { paged } from './listing.ts';

/** It tells neither grants nor deny globs, which name what is hidden. */
export async function answerMyAccess(call: Call): Promise<FoundOf<typeof getMyAccess>> {
  const { actor, credential } = call.session;
  const token = credential && {
    ...actor!,
    scope: credential.scope,
    teams: credential.teams,
    expires_at: credential.expiresAt,
    limits: credential.limits && {
      calls_per_minute: credential.limits.callsPerMinute,
      max_bytes: credential.limits.maxBytes,
    },
  };
  const seen = (await call.store.repositories())
    .map((repository) => ({ name: repository.name, level: call.sightOf(repository).level }))
    .sort((a, b) => compareText(a.name, b.name));
  return paged(call, seen, (repositories) => ({ token, repositories }));
}
