import { counted, shortName } from '../../../../contracts/operations/answer.ts';
import type { Gap } from '../../../../contracts/operations/evidence/shapes.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { groupBy } from '../../../../graph/collections.ts';
import { featuresOf } from '../../../../graph/features/features.ts';
import { relationsAt } from '../../../../graph/features/relations.ts';
import type { Examination } from '../review/review.ts';
import { type Draft, firstFew, reached } from './draft.ts';

/** What closes each kind of gap. The effort is for one gap. A lack of tests or of their evidence is dealt with apart. */
const REMEDIES: Record<Gap['kind'], { does: string; value: number; effort: number } | undefined> = {
  broken_intent: { does: 'Undo the drift from the decisions on', value: 5, effort: 2 },
  failing_test: { does: 'Mend the failing tests of', value: 5, effort: 2 },
  broken_rule: { does: 'Stop breaking rules in', value: 4, effort: 2 },
  contradiction: { does: 'Settle the open contradictions in', value: 4, effort: 2 },
  not_built: { does: 'Build what is still asked of', value: 4, effort: 3 },
  stub: { does: 'Finish the stubs in', value: 4, effort: 3 },
  stale_evidence: { does: 'Renew the test evidence of', value: 2, effort: 1 },
  no_intent: { does: 'Approve a decision that code can check for', value: 2, effort: 2 },
  unchecked: { does: 'Clear up what could not be checked in', value: 2, effort: 2 },
  untested: undefined,
  no_evidence: undefined,
};

/** One for each kind of gap that a feature has. */
export function fromGaps({ subject, review, testing }: Examination): Draft[] {
  // Nobody owes a decision for a feature that was only derived from folders.
  const isNamed = subject.group?.source !== 'derived' || subject.decisions.length + subject.proposals.length > 0;
  return [...groupBy(review.gaps, ({ kind }) => kind)].flatMap(([kind, gaps]): Draft[] => {
    const remedy = REMEDIES[kind];
    if (!remedy || (!isNamed && (kind === 'no_intent' || kind === 'unchecked'))) return [];
    const isMinor = kind === 'broken_rule' && gaps[0]!.allows !== 'drift';
    const isUnbuilt = kind === 'not_built' && subject.files.length === 0;
    return [
      {
        kind: 'gap',
        title: `${remedy.does} ${subject.name}`,
        feature: review.feature,
        value: remedy.value - Number(isMinor),
        effort: isUnbuilt ? 5 : remedy.effort + reached(gaps.length, [4, 16]),
        evidence: firstFew(gaps.map(({ text, path, line }) => ({ text, ...(path ? { path, line } : testing.home) }))),
      },
    ];
  });
}

/** One run of the tests serves every feature that lacks evidence. */
export function fromMissingEvidence(examinations: readonly Examination[]): Draft[] {
  const evidence = examinations.flatMap(({ review }) => {
    const gap = review.gaps.find(({ kind }) => kind === 'no_evidence');
    return gap ? { path: gap.path, line: gap.line, text: `${review.feature.name}: ${gap.text}` } : [];
  });
  if (evidence.length === 0) return [];
  const title = `Run \`codeatlas verify\` for the test evidence that is missing in ${counted(evidence.length, 'feature')}`;
  return [{ kind: 'untested', title, value: 3, effort: 1, evidence: firstFew(evidence) }];
}

/** Tests are worth more where intent is stated, and where other features lean on the code. */
export async function fromUntested(context: Context, examinations: readonly Examination[]): Promise<Draft[]> {
  const relations = await relationsAt(context, await featuresOf(context), 'feature');
  const users = groupBy(
    relations.filter(({ example }) => example),
    ({ to }) => to,
  );
  return examinations.flatMap(({ subject, review, testing }): Draft[] => {
    const { present, functions, uncovered, home } = testing;
    const named = review.gaps.filter(({ kind }) => kind === 'untested');
    const isPatchy = uncovered.length * 2 >= functions.length;
    if (functions.length === 0 || (present.answer === 'yes' && !isPatchy && named.length === 0)) return [];
    const isSure = present.answer !== 'not_checked';
    const userCount = users.get(subject.id)?.length ?? 0;
    const lacking = present.answer !== 'yes' ? functions.length : isPatchy ? uncovered.length : named.length;
    const longest = uncovered.toSorted((a, b) => b.end - b.start - (a.end - a.start));
    const details =
      present.answer === 'yes' && !isPatchy
        ? named.map(({ path, line, text }) => ({ path, line, text }))
        : longest.map(({ id, path, start }) => ({ path, line: start, text: `no test ran ${shortName(id)}` }));
    const use = userCount > 0 ? `; it is used by ${counted(userCount, 'other feature')}` : '';
    return [
      {
        kind: 'untested',
        title: isSure
          ? `Test ${counted(lacking, 'function')} of ${subject.name}`
          : `Find out whether tests reach ${subject.name}, or write some`,
        feature: review.feature,
        value: Math.min(5, 1 + Number(isSure) + Number(review.expected.length > 0) + reached(userCount, [1, 5])),
        effort: 2 + reached(lacking, [10, 40, 150]),
        evidence: [{ ...home, text: `${present.reason}${use}` }, ...firstFew(details)],
      },
    ];
  });
}
