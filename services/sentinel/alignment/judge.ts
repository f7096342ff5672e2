import type { Verdict } from '../../../contracts/alignment.ts';
import {
  type Alignment,
  type Aspect,
  type Problem,
  PROBLEM_KINDS,
  type ProblemKind,
} from '../../../contracts/operations/alignment/check-alignment.ts';
import { counted } from '../../../contracts/operations/answer.ts';
import { isSource } from '../../../graph/answers/blind-spots.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { listNote, oneLine } from '../../../graph/answers/views.ts';
import type { Comparison } from '../../../graph/change/comparison.ts';
import type { Edit } from '../../../graph/change/edits.ts';
import type { LeftBehind } from '../../../graph/change/left-behind.ts';
import { distinct } from '../../../graph/collections.ts';
import { readsSignatures } from '../../../graph/change/signatures.ts';
import { gapsIn } from './completion.ts';
import { doubtsOver } from './doubts.ts';
import { type Goal, goalOf } from '../../../graph/intent/goal.ts';
import { fingerprintOf } from './records.ts';
import { lacksCode } from './requests.ts';
import { roleOf } from './roles.ts';
import { type Safeguards, safeguardsOf } from './safeguards.ts';
import { isWiring, scopeOf } from './scope.ts';
import { testsToRun } from './tests-to-run.ts';

/** A whole answer, before it is cut into pages. */
export type Judgement = Omit<Alignment, 'repository' | 'page' | 'goal' | 'base'>;

export interface Question {
  goal?: string;
  /** The fingerprints, by id, of the edits that were there before the goal was declared. */
  earlier: ReadonlyMap<string, string>;
  /** For a caller that runs them itself. */
  safeguards?: Safeguards;
}

/** The kinds that decide a verdict, worst first, each with how to say that there are so many. */
const FAULTS: [ProblemKind, Verdict, (count: number) => string][] = [
  ['forbidden', 'drift', (count) => `${counted(count, 'change')} where the goal allows none`],
  ['creep', 'drift', (count) => `${counted(count, 'change')} that nothing ties to the goal`],
  ['rule', 'drift', (count) => counted(count, 'new breach of a rule', 'new breaches of rules')],
  ['unmet', 'partial', (count) => `${counted(count, 'place')} that the goal names did not change`],
  ['stub', 'partial', (count) => `${counted(count, 'stub')} in place of code`],
  ['left_behind', 'partial', (count) => `${counted(count, 'caller')} left behind`],
  ['finding', 'partial', (count) => counted(count, 'grave new finding')],
];

/** Holds a change against its goal. `context` is that of the stored graph. */
export async function judge(context: Context, comparison: Comparison, question: Question): Promise<Judgement> {
  const { before, after, files } = comparison;
  const paths = files.flatMap(({ patch: { from, to } }) => [from ?? to!, to ?? from!]);
  const goal = question.goal === undefined ? undefined : goalOf(question.goal, [before.tree, after.tree], paths);
  const real = comparison.edits.filter(({ kind }) => kind !== 'cosmetic');
  // For a goal that is about comments or layout, those are the work.
  const edits = goal && isAboutWording(goal, real) ? comparison.edits : real;

  const [scope, gaps, { left, elsewhere, rules, findings, decided }] = await Promise.all([
    goal && scopeOf(comparison, goal, edits),
    goal ? gapsIn(comparison, goal, edits) : [],
    question.safeguards ?? safeguardsOf(context, comparison, real),
  ]);
  const { tests, hasEvidence } = await testsToRun(comparison, real, left);
  const earlier = new Set(
    real.filter((edit) => question.earlier.get(edit.id) === fingerprintOf(edit)).map(({ id }) => id),
  );
  const doubtOver = goal && scope && doubtsOver(goal, scope);
  const standingOf = (edit: Edit): Alignment['changes'][number]['standing'] | 'creep' => {
    if (scope?.ties.has(edit)) return 'tied';
    if (edit.kind === 'cosmetic') return 'cosmetic';
    if (earlier.has(edit.id)) return 'earlier';
    return !doubtOver || doubtOver(edit) ? 'unjudged' : 'creep';
  };
  const listed = outermostOf(comparison.edits, standingOf);
  const ruledOut = gaps.filter(({ kind, id }) => kind !== 'forbidden' || !earlier.has(id!));
  const problems: Problem[] = [
    ...ruledOut,
    ...rules.problems,
    ...decided.problems,
    ...findings.problems.filter(({ id }) => !gaps.some((gap) => gap.kind === 'stub' && gap.id === id)),
    ...[...left, ...elsewhere.found].map(problemOf),
    ...listed
      .filter(
        (edit) => standingOf(edit) === 'creep' && !gaps.some(({ kind, id }) => kind === 'forbidden' && id === edit.id),
      )
      .map(({ id, path, line, kind }): Problem => ({ kind: 'creep', id, path, line, reason: creepReason(kind, path) })),
  ].sort((a, b) => PROBLEM_KINDS.indexOf(a.kind) - PROBLEM_KINDS.indexOf(b.kind));

  const blind = blindnessOf(comparison);
  const noGoal = goal ? undefined : 'there is no goal';
  const unresolved = blind[0] ?? unresolvedIn(real);
  const aspectOf = (name: Aspect['name'], isFound: boolean, reason?: string | false): Aspect =>
    isFound ? { name, status: 'found' } : reason ? { name, status: 'not_checked', reason } : { name, status: 'clean' };
  const has = (...kinds: ProblemKind[]): boolean => problems.some(({ kind }) => kinds.includes(kind));
  const tied = edits.filter((edit) => standingOf(edit) === 'tied');
  const unsure = goal ? listed.filter((edit) => standingOf(edit) === 'unjudged').length : 0;
  const isIdle = !!goal && tied.length + unsure === 0;
  const vague =
    unsure > 0 &&
    (tied.length === 0
      ? "the goal's words match nothing in this change, and point clearly at no other code"
      : `could not tell whether the goal needs ${counted(unsure, 'change')}`);
  const unproven =
    tied.length > 0 && tied.every(({ id }) => earlier.has(id))
      ? 'all that is tied to the goal was there before it was declared'
      : !!goal && lacksCode(goal, tied) && 'the goal seems to ask for code, and only tests or docs are tied to it';
  const aspects = [
    aspectOf('goal', has('unmet', 'stub') || isIdle, noGoal ?? ((tied.length === 0 && vague) || unproven || blind[0])),
    aspectOf('scope', has('creep', 'forbidden'), noGoal ?? (vague || blind[0])),
    aspectOf('callers', left.length > 0, unresolved),
    aspectOf(
      'other repositories',
      elsewhere.found.length > 0,
      elsewhere.repositories === 0 ? 'none is indexed' : unresolved,
    ),
    aspectOf('rules', rules.problems.length > 0, rules.notChecked ?? blind[0]),
    aspectOf('decisions', decided.decisions.length + decided.problems.length > 0, decided.notChecked ?? blind[0]),
    aspectOf('findings', findings.problems.length > 0, findings.notChecked ?? blind[0]),
  ];

  const faults = FAULTS.flatMap(([kind, verdict, say]) => {
    const count = problems.filter(
      (problem) => problem.kind === kind && !/medium|low/.test(problem.severity ?? ''),
    ).length;
    return count > 0 ? { verdict, reason: say(count) } : [];
  });
  if (isIdle && !has('unmet', 'creep', 'forbidden'))
    faults.push({
      verdict: 'partial',
      reason: comparison.edits.length > real.length ? 'only comments or white space changed' : 'nothing has changed',
    });
  const doubts = [
    noGoal && 'no goal is declared, and neither branch nor commits tell one',
    vague,
    unproven,
    ...blind,
  ].filter((each) => typeof each === 'string');
  return {
    verdict: faults[0]?.verdict ?? (doubts.length > 0 ? 'unverified' : 'aligned'),
    reasons:
      faults.length + doubts.length > 0
        ? [...faults.map(({ reason }) => reason), ...doubts]
        : ['every change is tied to the goal'],
    totals: { files: files.length, changes: listed.length, tests: tests.length },
    aspects,
    notes: [
      `No tests were run${hasEvidence ? '' : ', and none has been measured, so those to run come from the graph alone'}.`,
      ...listNote(
        'Not indexed, so judged by path and changed lines alone',
        files.flatMap(({ patch, unread }) => (unread === 'not_indexed' ? (patch.to ?? patch.from!) : [])),
      ),
    ],
    problems,
    decisions: decided.decisions,
    tests,
    changes: listed.flatMap((edit) => {
      const { id, path, line, kind } = edit;
      const standing = standingOf(edit);
      return standing === 'creep'
        ? []
        : {
            id,
            path,
            line,
            change: kind,
            standing,
            reason: scope?.ties.get(edit) ?? ((standing === 'unjudged' && doubtOver?.(edit)) || ''),
          };
    }),
  };
}

function isAboutWording({ callsFor, text }: Goal, real: readonly Edit[]): boolean {
  // "Implement refunds and document them" is not met by a comment.
  const asksForCode = /^(?:implement|support|make|handle|feat)\b|\b(?:and|with) (?:update )?(?:the |its )?doc/i.test(
    text,
  );
  return (
    (callsFor.has('docs') || callsFor.has('style')) &&
    (!asksForCode || real.some(({ path }) => roleOf(path) === 'code'))
  );
}

/** What is inside a file or symbol that came or went goes without saying, and so do imports beside other changes. */
function outermostOf(edits: readonly Edit[], standingOf: (edit: Edit) => string): Edit[] {
  const wholes = new Map(
    edits.filter(({ kind }) => kind === 'added' || kind === 'removed').map((edit) => [edit.id, edit]),
  );
  const busy = new Set(
    edits
      .filter(({ id, path, kind }) => id !== path && kind !== 'cosmetic')
      .map((edit) => `${standingOf(edit)} ${edit.path}`),
  );
  return edits.filter((edit) => {
    const holder = wholes.get((edit.after ?? edit.before)?.node.parent ?? '');
    if (holder?.kind === edit.kind) return standingOf(holder) !== standingOf(edit);
    return !(edit.kind === 'changed' && isWiring(edit) && busy.has(`${standingOf(edit)} ${edit.path}`));
  });
}

function creepReason(kind: Edit['kind'], path: string): string {
  const role = roleOf(path);
  return role === 'code'
    ? kind
    : role === 'tests'
      ? `${kind}, and tests nothing that the goal is about`
      : `${kind}, and the goal does not call for it`;
}

function problemOf({ repository, id, path, line, reason, certain }: LeftBehind): Problem {
  return { kind: certain ? 'left_behind' : 'doubt', repository, id, path, line, reason };
}

/** Why callers of these edits may be missed. */
export function unresolvedIn(edits: readonly Edit[]): string | undefined {
  const foreign = distinct(edits.map(({ path }) => path)).filter(
    (path) => isSource(path) && !readsSignatures(path) && roleOf(path) === 'code',
  );
  return foreign.length > 0 ? `calls are not resolved in ${oneLine(foreign.join(', '), 80)}` : undefined;
}

/** Why the comparison may not show the whole change. */
export function blindnessOf({ before, after, files }: Comparison): string[] {
  const unfit = files.flatMap(({ patch, unread }) => (unread === 'does_not_fit' ? (patch.to ?? patch.from!) : []));
  const broken = files.flatMap(({ patch: { from, to } }) => {
    const isWhole = (side: Context, path = ''): boolean => side.tree.file(path)?.status !== 'partial';
    return to && roleOf(to) !== 'tests' && !isWhole(after, to) && isWhole(before, from)
      ? `${to} (${after.tree.file(to)!.reason})`
      : [];
  });
  return [
    !after.header.fresh && `the index is not fresh: ${after.header.stale_reason}`,
    unfit.length > 0 && `the diff does not fit the indexed text of ${oneLine(unfit.join(', '))}`,
    broken.length > 0 && `the change leaves a file that cannot be parsed: ${oneLine(broken.join(', '))}`,
  ].filter((reason) => reason !== false);
}
