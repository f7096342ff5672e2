import type { Severity } from '../../../../contracts/findings.ts';
import type { ProblemKind } from '../../../../contracts/operations/alignment/check-alignment.ts';
import { shortGoal } from '../../../../contracts/operations/alignment/fields.ts';
import { shortName } from '../../../../contracts/operations/answer.ts';
import type { Review } from '../../../../contracts/operations/pulls/review.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import { groupBy } from '../../../../graph/collections.ts';
import { judge } from '../../alignment/judge.ts';
import type { Safeguards } from '../../alignment/safeguards.ts';
import type { Question } from '../review.ts';
import type { Draft, Outcome, Subject } from '../subject.ts';

const NO_GOAL = 'no goal is given, and no commit tells one that fits the change';

/** Each is a check of its own in a review. */
const NO_SAFEGUARDS: Safeguards = {
  left: [],
  elsewhere: { repositories: 0, found: [] },
  rules: { problems: [] },
  findings: { problems: [] },
  decided: { problems: [], decisions: [] },
};

/** A title says less than a declared goal, so none of these fails a review by default. */
const SEVERITY: Partial<Record<ProblemKind, Severity>> = { forbidden: 'medium', stub: 'medium', unmet: 'low' };

export async function alignmentOf(
  { context, comparison }: Subject,
  goal: Question['goal'],
  findings: readonly Draft[],
): Promise<Outcome & Pick<Review, 'alignment'>> {
  if (!goal) return { remarks: [], gap: NO_GOAL };
  const question = { goal: goal.text, earlier: new Map(), safeguards: NO_SAFEGUARDS };
  const { verdict, reasons, changes, problems: all } = await judge(context, comparison, question);
  // A title that fits no part of its own change is a poor title, and no sign of drift.
  const fits = changes.some(({ standing }) => standing === 'tied');
  const problems = all.filter(({ kind }) => fits || kind === 'forbidden' || kind === 'stub');
  const nameOf = ({ id, path }: { id?: string; path: string }): string =>
    id && id !== path ? shortName(id) : 'this file';
  const creep = groupBy(
    problems.filter(({ kind }) => kind === 'creep'),
    ({ path }) => path,
  );
  const remarks = [
    ...problems.flatMap(({ kind, path, line, reason }): Draft[] => {
      const severity = SEVERITY[kind];
      const isTold = findings.some((each) => each.kind === kind && each.path === path && each.line === line);
      return severity && !isTold
        ? [{ kind, severity, path, line, message: `${reason.replace(/^./, (first) => first.toUpperCase())}.` }]
        : [];
    }),
    ...[...creep].map(([path, own]): Draft => ({
      kind: 'creep',
      severity: 'low',
      path,
      line: own[0]!.line,
      message: `Nothing ties the edit of ${oneLine(own.map(nameOf).join(', '))} to the goal.`,
    })),
  ];
  if (!fits)
    return { remarks, gap: goal.source === 'inferred' ? NO_GOAL : "the goal's words match nothing in this change" };
  if (verdict === 'unverified') return { remarks, gap: reasons.join('; ') };
  const source = goal.source === 'inferred' ? ', taken from the commits,' : '';
  return { remarks, alignment: { verdict, reasons, goal: shortGoal(goal.text) + source } };
}
