import type { Verdict } from '../../../../contracts/alignment.ts';
import { counted } from '../../../../contracts/operations/answer.ts';
import {
  type Expectation,
  type Gap,
  placed,
  type Review,
  type Row,
} from '../../../../contracts/operations/evidence/shapes.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { NEEDS_CODE, type Subject, subjectsOf } from '../subjects.ts';
import { expectationsOf } from './expectations.ts';
import { faultsOf } from './faults.ts';
import { type Testing, testingOf } from './tests.ts';

export interface Examination {
  subject: Subject;
  review: Review;
  testing: Testing;
}

type Cell = Omit<Row, 'aspect'>;

/** The gravest first. */
export const GRAVITY: readonly Verdict[] = ['drift', 'partial', 'unverified', 'aligned'];

/** What was expected of a feature of `featuresOf`, against what was built. No model has a say in it. */
export async function reviewOf(context: Context, feature: { id: string }): Promise<Review> {
  const subject = (await subjectsOf(context)).find(({ id }) => id === feature.id)!;
  return (await examine(context, subject)).review;
}

export async function examineAll(context: Context, subjects: readonly Subject[]): Promise<Examination[]> {
  const examinations: Examination[] = [];
  for (const subject of subjects) examinations.push(await examine(context, subject));
  return examinations;
}

/** The verdict is that of the gravest gap. Missing evidence is a gap too, so only evidence leads to `aligned`. */
async function examine(context: Context, subject: Subject): Promise<Examination> {
  const [expected, testing, faults] = await Promise.all([
    expectationsOf(context, subject),
    testingOf(context, subject),
    faultsOf(context, subject),
  ]);
  const canRead = context.sight.level === 'code';
  const gaps = [
    ...expected.flatMap(gapIn),
    ...(canRead ? intentGaps(subject, expected) : [unverified('unchecked', NEEDS_CODE)]),
    ...faults,
    ...testing.gaps,
    ...(context.header.fresh
      ? []
      : [unverified('unchecked', 'the index is not fresh, so later edits were not checked')]),
  ].sort((a, b) => byGravity(a.allows, b.allows));
  const ifRead = (cell: Cell): Cell => (canRead ? cell : { answer: 'not_checked', reason: NEEDS_CODE });
  const contradictions = gaps.filter(({ kind }) => kind === 'contradiction').length;
  const matches = matchOf(expected, gaps);
  const review: Review = {
    feature: { id: subject.id, name: subject.name },
    verdict: gaps[0]?.allows ?? 'aligned',
    headline: gaps[0]
      ? `${placed(gaps[0], gaps[0].text)}${gaps.length > 1 ? ` (and ${counted(gaps.length - 1, 'more gap')})` : ''}`
      : `${testing.passing.reason}, and ${matches.reason}`,
    expected,
    gaps,
    fidelity: [
      { aspect: 'intent_approved', ...ifRead(approvalOf(subject)) },
      { aspect: 'built', ...ifRead(builtOf(subject, testing, gaps)) },
      { aspect: 'tests_present', ...testing.present },
      { aspect: 'tests_passing', ...testing.passing },
      { aspect: 'matches_intent', ...ifRead(matches) },
      {
        aspect: 'open_contradictions',
        ...ifRead(
          contradictions > 0
            ? { answer: 'yes', reason: `${counted(contradictions, 'active annotation')} of that type` }
            : { answer: 'no', reason: 'no active annotation on it is a contradiction' },
        ),
      },
      { aspect: 'stale_evidence', ...testing.stale },
    ],
  };
  return { subject, review, testing };
}

export function byGravity(a: Verdict, b: Verdict): number {
  return GRAVITY.indexOf(a) - GRAVITY.indexOf(b);
}

function gapIn({ source, decision, text, outcome, reason, path, line }: Expectation): Gap[] {
  const said = `"${text}" (${decision ?? source})`;
  if (outcome === 'broken')
    return [{ kind: 'broken_intent', allows: 'drift', text: `${said} is broken: ${reason}`, path, line }];
  if (outcome === 'missing')
    return [{ kind: 'not_built', allows: 'partial', text: `${said} is not built: ${reason}`, path, line }];
  if (outcome !== 'not_checked') return [];
  return [{ ...unverified('unchecked', `${said} could not be checked: ${reason}`), path, line }];
}

/** Prose proves nothing, and the checks of one decision do not vouch for another. */
function intentGaps({ decisions, proposals, group }: Subject, expected: readonly Expectation[]): Gap[] {
  const checked = expected.filter(({ outcome }) => outcome !== 'prose');
  if (decisions.length > 0) {
    return decisions
      .filter(({ id }) => !checked.some(({ decision }) => decision === id))
      .map(({ id }) => unverified('no_intent', `${id} asks nothing of it that code can check`));
  }
  if (checked.length > 0) return [];
  if (proposals[0]) return [unverified('no_intent', `${proposals[0].id} is proposed, but not approved`)];
  const text = group?.anchors.length ? 'its anchors ask nothing that code can check' : 'nothing says what it should do';
  return [unverified('no_intent', text)];
}

function unverified(kind: Gap['kind'], text: string): Gap {
  return { kind, allows: 'unverified', text };
}

function approvalOf({ decisions, proposals, group }: Subject): Cell {
  if (decisions.length > 0)
    return { answer: 'yes', reason: decisions.map(({ id, status }) => `${id} is ${status}`).join(', ') };
  const reason = proposals[0] ? `${proposals[0].id} awaits approval` : 'no decision in force is about it';
  const anchors = group?.anchors.length;
  return { answer: 'no', reason: anchors ? `${reason}; it is declared by ${counted(anchors, 'anchor')}` : reason };
}

function builtOf({ files }: Subject, { functions }: Testing, gaps: readonly Gap[]): Cell {
  if (files.length === 0) return { answer: 'no', reason: 'no code belongs to it' };
  const size = `${counted(functions.length, 'function')} in ${counted(files.length, 'file')}`;
  const lacks = gaps.filter(({ kind }) => kind === 'not_built' || kind === 'stub').length;
  return lacks > 0
    ? { answer: 'partly', reason: `${size}, but ${counted(lacks, 'part is', 'parts are')} missing or unfinished` }
    : { answer: 'yes', reason: size };
}

function matchOf(expected: readonly Expectation[], gaps: readonly Gap[]): Cell {
  const count = (wanted: Expectation['outcome']): number => expected.filter(({ outcome }) => outcome === wanted).length;
  const checks = expected.length - count('prose');
  const rules = gaps.filter(({ kind }) => kind === 'broken_rule').length;
  const reason = [
    checks > 0 ? `${count('holds')} of ${counted(checks, 'check')} held` : 'nothing is asked of it that code can check',
    count('not_checked') > 0 && `${count('not_checked')} could not be made`,
    rules > 0 && counted(rules, 'rule violation'),
    count('prose') > 0 && `${counted(count('prose'), 'statement')} in prose not checked`,
  ]
    .filter(Boolean)
    .join('; ');
  if (gaps.some(({ allows }) => allows === 'drift')) return { answer: 'no', reason };
  if (count('missing') + rules > 0) return { answer: count('holds') > 0 ? 'partly' : 'no', reason };
  const isOpen = count('not_checked') > 0 || gaps.some(({ kind }) => kind === 'no_intent');
  return { answer: isOpen ? 'not_checked' : 'yes', reason };
}
