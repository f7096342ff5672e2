import type { GoalSource, Intent } from '../../../contracts/alignment.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Alignment, checkAlignment } from '../../../contracts/operations/alignment/check-alignment.ts';
import { MAX_GOAL } from '../../../contracts/operations/alignment/fields.ts';
import type { Repository } from '../../../contracts/repository.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { Context, InputOf } from '../../../graph/answers/context.ts';
import { clipped, tally } from '../../../graph/answers/views.ts';
import { compare } from '../../../graph/change/comparison.ts';
import { patchesOf } from '../../../graph/change/patches.ts';
import { maskSecrets } from '../../../languages/secrets.ts';
import { judge, type Judgement } from './judge.ts';
import { detailsToLog, intentIdOf, logCheck } from './records.ts';

type Input = InputOf<typeof checkAlignment>;

/** So many tests come before the changes, so that a first page shows some of each. */
const LEADING_TESTS = 12;

interface Work {
  diff: string;
  base?: string;
  /** The declared goal, unless it was for other work. */
  intent?: Intent;
  commits: string;
  notes: string[];
}

export async function answerAlignment(call: Call, input: Input): Promise<Alignment> {
  const located = await call.locate(input.repo);
  const { repository } = located;
  const intentId = intentIdOf(call, repository, input.worktree);
  const declared = input.goal === undefined ? await call.store.records.get('intent', intentId) : undefined;
  const { diff, base, intent, commits, notes } = await workOf(call, repository, input, declared);

  const { judgement, answer } = await call.read(located, async (context) => {
    const goal = goalFor(
      input,
      intent,
      commits,
      input.branch ?? (input.diff === undefined ? context.header.branch : undefined),
    );
    const patches = patchesOf(context, diff);
    const found = await judge(context, await compare(context, patches, input.diff === undefined ? 'new' : undefined), {
      goal: goal?.text,
      earlier: new Map(intent?.earlier),
    });
    const whole = { ...found, notes: [...notes, ...found.notes] };
    return { judgement: whole, answer: paged(context, whole, { goal, base }) };
  });

  const { verdict, goal, totals } = answer;
  if (call.session.credential?.scope === 'read' || input.offset || input.dry_run) return answer;
  if (intent && totals.files > 0)
    await call.store.records.update('intent', intentId, (now) =>
      now?.declaredAt === intent.declaredAt ? { ...now, verdict } : now,
    );
  await logCheck(call, repository, {
    checkedAt: new Date().toISOString(),
    checkedBy: call.session.actor,
    repositoryId: repository.id,
    sight: call.sightOf(repository).key,
    worktree: input.worktree ?? repository.name,
    goal: goal && { ...goal, text: clipped(goal.text, 200) },
    base,
    verdict,
    files: totals.files,
    problems: tally(judgement.problems.flatMap(({ kind, repository: other }) => (other ? [] : kind))),
    details: detailsToLog(judgement),
  });
  return answer;
}

async function workOf(call: Call, repository: Repository, input: Input, intent: Intent | undefined): Promise<Work> {
  const { bus } = call;
  const given = { intent, commits: input.commits ?? '', notes: [] };
  if (input.diff !== undefined) return { ...given, diff: input.diff, base: input.base };
  if (repository.isRemote) {
    const base = input.base ?? intent?.start.revision;
    if (base !== undefined) return { ...given, base, diff: await bus.request('ingest.diff', { repository, base }) };
    const ways = 'give a diff, as `codeatlas align --remote` does, or a base to compare its indexed commit with';
    throw new CodeatlasError('invalid_input', `${repository.name} has no working tree: ${ways}.`);
  }

  const { base, messages, hasMerges, isStartLost } = await bus.request('ingest.work', {
    repository,
    base: input.base,
    start: intent?.start,
  });
  return {
    base,
    diff: await bus.request('ingest.diff', { repository, base }),
    intent: isStartLost ? undefined : intent,
    // A message may tell of hidden files.
    commits: input.commits ?? (call.sightOf(repository).key ? '' : messages.join('\n\n')),
    notes: [
      isStartLost && 'The declared goal was for another branch, so it is not used.',
      hasMerges &&
        input.base === undefined &&
        'What a merge brought in counts too. To leave it out, give the merged branch as base.',
    ].filter((note) => note !== false),
  };
}

export function goalFor(
  input: Pick<Input, 'goal'>,
  intent: Intent | undefined,
  commits: string,
  branch = '',
): { text: string; source: GoalSource } | undefined {
  if (input.goal !== undefined) return { text: maskSecrets(input.goal, ''), source: 'given' };
  if (intent) return { text: intent.goal, source: 'declared' };
  // A prefix such as `feature/` or a person's name says nothing of the work.
  const topic = /^(?:main|master|trunk|develop|dev)$/.test(branch)
    ? ''
    : branch.replace(/^.*\//, '').replace(/[-_]+/g, ' ');
  const told = commits
    .replace(/^[A-Z][a-z]+(?:-[A-Za-z]+)+: .*$/gm, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
  const text = [told, topic].filter(Boolean).join('\n');
  return text ? { text: clipped(maskSecrets(text, ''), 10 * MAX_GOAL), source: 'inferred' } : undefined;
}

function paged(context: Context, judgement: Judgement, about: Pick<Alignment, 'goal' | 'base'>): Alignment {
  const { problems, decisions, tests, changes, ...summary } = judgement;
  const isOpen = ({ standing }: Alignment['changes'][number]): boolean => standing === 'unjudged';
  const all: Partial<Alignment>[] = [
    ...problems.map((each) => ({ problems: [each] })),
    ...decisions.map(({ id, title, reason }) => ({ decisions: [{ id, title, reason }] })),
    ...changes.filter(isOpen).map((each) => ({ changes: [each] })),
    ...tests.slice(0, LEADING_TESTS).map((each) => ({ tests: [each] })),
    ...changes.filter((each) => !isOpen(each)).map((each) => ({ changes: [each] })),
    ...tests.slice(LEADING_TESTS).map((each) => ({ tests: [each] })),
  ];
  return context.answer(all.length, context.pager.window(all), (items) => ({
    ...summary,
    ...about,
    problems: items.flatMap((item) => item.problems ?? []),
    decisions: items.flatMap((item) => item.decisions ?? []),
    tests: items.flatMap((item) => item.tests ?? []),
    changes: items.flatMap((item) => item.changes ?? []),
  }));
}
