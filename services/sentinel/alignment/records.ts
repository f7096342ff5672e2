import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { LoggedCheck } from '../../../contracts/alignment.ts';
import type { listAlignmentChecks } from '../../../contracts/operations/alignment/list-alignment-checks.ts';
import type { Repository } from '../../../contracts/repository.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { codeOf, type Edit } from '../../../graph/change/edits.ts';

const MOST_LOGGED = 50;

/** All who work in a checkout share its goal. A remote has no checkout, so there each caller has their own. */
export function intentIdOf(call: Call, repository: Repository, worktree = ''): string {
  const isShared = !repository.isRemote && !call.sightOf(repository).key;
  return JSON.stringify([repository.id, isShared ? '' : (call.session.credential?.id ?? ''), worktree]);
}

/** Equal for the same edit, wherever it lies in its file and whatever happens around it. */
export function fingerprintOf({ kind, added, removed, after }: Edit): string {
  return hash('sha256', JSON.stringify([kind, added, removed, codeOf(after)]), 'base64url').slice(0, 16);
}

/** A check that only repeats the last one of its worktree takes its place. */
export async function logCheck({ store }: Call, repository: Repository, check: LoggedCheck): Promise<void> {
  await store.records.update('alignment_log', logIdOf(repository), (log) => {
    const checks = log?.checks ?? [];
    const last = checks.find(
      ({ repositoryId, worktree }) => repositoryId === check.repositoryId && worktree === check.worktree,
    );
    const repeats =
      last && isDeepStrictEqual(last, JSON.parse(JSON.stringify({ ...check, checkedAt: last.checkedAt })));
    return { checks: [check, ...checks.filter((each) => !repeats || each !== last)].slice(0, MOST_LOGGED) };
  });
}

export async function listChecks(
  call: Call,
  { repo, worktree }: InputOf<typeof listAlignmentChecks>,
): Promise<FoundOf<typeof listAlignmentChecks>> {
  const located = await call.locate(repo);
  const { repository } = located;
  const { records } = call.store;
  const [intent, log, known] = await Promise.all([
    records.get('intent', intentIdOf(call, repository, worktree)),
    records.get('alignment_log', logIdOf(repository)),
    call.store.repositories(),
  ]);
  // A goal may speak of anything that its author saw.
  const checks = (log?.checks ?? []).filter(({ repositoryId, sight }) => {
    const checkout = known.find(({ id }) => id === repositoryId);
    return checkout ? ['', sight].includes(call.sightOf(checkout).key) : !call.session.access;
  });
  return call.read(located, async ({ answer, pager }) =>
    answer(checks.length, pager.window(checks), (shown) => ({
      intent: intent && { goal: intent.goal, ...intent.start, declared_at: intent.declaredAt },
      checks: shown.map(({ checkedAt, checkedBy, worktree: name, goal, base, verdict, files, problems }) => ({
        checked_at: checkedAt,
        checked_by: checkedBy,
        worktree: name,
        goal,
        base,
        verdict,
        files,
        problems,
      })),
    })),
  );
}

function logIdOf({ id, identity, isRemote }: Repository): string {
  return isRemote ? id : identity;
}
