import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { LoggedCheck } from '../../../contracts/alignment.ts';
import type { Details } from '../../../contracts/operations/alignment/check-alignment.ts';
import type { listAlignmentChecks } from '../../../contracts/operations/alignment/list-alignment-checks.ts';
import type { Repository } from '../../../contracts/repository.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { clipped } from '../../../graph/answers/views.ts';
import { codeOf, type Edit } from '../../../graph/change/edits.ts';
import type { Judgement } from './judge.ts';

const MOST_LOGGED = 50;
const MOST_PROBLEMS = 30;
const MOST_TESTS = 20;
const LONGEST_REASON = 300;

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

/** The whole log is written again with each check, so it keeps little of each. */
export function detailsToLog({ reasons, aspects, notes, problems, tests }: Judgement): LoggedCheck['details'] {
  // Those of other repositories come last, so that they take no room from what every reader may see.
  const ownFirst = problems.toSorted((a, b) => Number(!!a.repository) - Number(!!b.repository));
  return {
    reasons,
    aspects,
    notes,
    problems: ownFirst
      .slice(0, MOST_PROBLEMS)
      .map((each) => ({ ...each, reason: clipped(each.reason, LONGEST_REASON) })),
    tests: tests.slice(0, MOST_TESTS),
    testCount: tests.length,
  };
}

export async function listChecks(
  call: Call,
  { repo, worktree, details: wantsDetails }: InputOf<typeof listAlignmentChecks>,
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
      intent: intent && { goal: intent.goal, ...intent.start, declared_at: intent.declaredAt, assets: intent.assets },
      checks: shown.map(({ checkedAt, checkedBy, worktree: name, goal, base, verdict, files, problems, details }) => ({
        checked_at: checkedAt,
        checked_by: checkedBy,
        worktree: name,
        goal,
        base,
        verdict,
        files,
        problems,
        details: wantsDetails ? detailsFor(call, details) : undefined,
      })),
    })),
  );
}

/** A reader with limited access gets nothing about other repositories, and so not the reasons, which count their callers. */
function detailsFor({ session }: Call, { testCount, ...details }: LoggedCheck['details']): Details {
  const all = { ...details, test_count: testCount };
  if (!session.access) return all;
  return {
    ...all,
    reasons: [],
    aspects: all.aspects.filter(({ name }) => name !== 'other repositories'),
    notes: [...all.notes, 'With limited access, the history shows nothing about other repositories.'],
    problems: all.problems.filter(({ repository }) => !repository),
  };
}

function logIdOf({ id, identity, isRemote }: Repository): string {
  return isRemote ? id : identity;
}
