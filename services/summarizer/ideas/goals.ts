import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Goal } from '../../../contracts/ideas.ts';
import type { Actor } from '../../../contracts/operation.ts';
import type { addGoal, GoalView, removeGoal } from '../../../contracts/operations/ideas/ideas.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { InputOf } from '../../../graph/answers/context.ts';
import { oneLine } from '../../../graph/answers/views.ts';
import { compareText } from '../../../graph/collections.ts';
import type { Member } from '../../../graph/organisation/members.ts';
import { digestOf, joinedOrigins, mayReadCode, originJudge, originOf } from '../../../graph/organisation/origins.ts';
import { standsFor } from '../../../graph/organisation/projects.ts';
import { chosenOrganisation } from '../../../graph/organisation/selection.ts';
import type { Summarizer } from '../summarizer.ts';

/** More would crowd the code out of a prompt. */
const MOST_GOALS = 12;

export async function answerAddGoal(
  _summarizer: Summarizer,
  call: Call,
  { text: written, ...chosen }: InputOf<typeof addGoal>,
): Promise<{ goal: GoalView }> {
  const all = (await chosenOrganisation(call, chosen)).members;
  const members = all.filter(({ repository }) => mayReadCode(call.sightOf(repository)));
  // Only one who sees everything may steer everybody.
  const isGeneral = !chosen.repos?.length && chosen.project === undefined && !call.session.access;
  if (!isGeneral && members.length === 0) {
    throw new CodeatlasError('invalid_input', 'A goal needs an indexed repository whose code this token sees.');
  }
  const text = oneLine(written, written.length);
  const id = `G-${digestOf(text, isGeneral || members.map(({ repository }) => repository.name)).slice(0, 8)}`;
  const standing = await goalsFor(call, members);
  if (standing.length >= MOST_GOALS && !standing.some((goal) => goal.id === id)) {
    throw new CodeatlasError(
      'limit_exceeded',
      `${MOST_GOALS} goals stand already, which is the most. Remove one first.`,
    );
  }
  const origin = joinedOrigins(members.map(({ repository }) => originOf(repository)));
  const goal: Goal = {
    id,
    text,
    ...(isGeneral && { isGeneral }),
    origin,
    by: actorOf(call),
    at: new Date().toISOString(),
  };
  await call.store.records.update('goal', id, () => goal);
  return { goal: goalView(goal) };
}

export async function answerRemoveGoal(
  _summarizer: Summarizer,
  call: Call,
  { id }: InputOf<typeof removeGoal>,
): Promise<{ goal: GoalView }> {
  const goal = (await goalsSeen(call)).find((each) => each.id.toLowerCase() === id.toLowerCase());
  if (!goal) throw new CodeatlasError('not_found', `No goal has the id ${JSON.stringify(oneLine(id))}.`);
  if (goal.isGeneral && call.session.access) {
    throw new CodeatlasError(
      'forbidden',
      'This goal holds for all repositories, so it takes a token that sees them all.',
    );
  }
  await call.store.records.update('goal', goal.id, () => undefined);
  return { goal: goalView(goal) };
}

/** Those that hold for any of these repositories, the oldest first. */
export async function goalsFor(call: Call, members: readonly Member[]): Promise<Goal[]> {
  return (await goalsSeen(call)).filter(
    ({ isGeneral, origin }) =>
      isGeneral || origin.repositories.some((mark) => members.some(({ repository }) => standsFor(repository, mark))),
  );
}

export function goalView({ id, text, isGeneral, origin, by, at }: Goal): GoalView {
  return {
    id,
    text,
    ...(!isGeneral && { repositories: origin.repositories.map(({ name }) => name) }),
    by: by.name,
    at,
  };
}

export function actorOf({ session }: Call): Actor {
  return session.actor ?? { kind: 'agent', name: 'agent' };
}

/** A goal may name any repository that its author chose, so it shows only to those who see them all. */
async function goalsSeen(call: Call): Promise<Goal[]> {
  const [goals, sees] = await Promise.all([call.store.records.list('goal'), originJudge(call)]);
  return goals.filter(({ origin }) => sees(origin)).sort((a, b) => compareText(a.at + a.id, b.at + b.id));
}
