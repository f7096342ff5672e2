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
import { whyIntentIsUnread, type Subject } from '../subjects.ts';
import { expectationsOf } from './expectations.ts';
import { faultsOf, unmarkedIn, unreadIn } from './faults.ts';
import { type Testing, testingOf } from './tests.ts';

export interface Examination {
  subject: Subject;
  review: Review;
  testing: Testing;
}

type Cell = Omit<Row, 'aspect'>;

/** The gravest first. */
export const GRAVITY: readonly Verdict[] = ['drift', 'partial', 'unverified', 'aligned'];

export async function examineAll(context: Context, subjects: readonly Subject[]): Promise<Examination[]> {
  const examinations: Examination[] = [];
  for (const subject of subjects) examinations.push(await examine(context, subject));
  return examinations;
}

/** The verdict is that of the gravest gap. Missing evidence is a gap too, so only evidence leads to `aligned`. */
export async function examine(context: Context, subject: Subject): Promise<Examination> {
  const [expected, testing, faults] = await Promise.all([
    expectationsOf(context, subject),
    testingOf(context, subject),
    faultsOf(context, subject),
  ]);
  const canRead = context.sight.level === 'code';
  const unread = unreadIn(context, subject);
  const unmarked = unmarkedIn(subject);
  const intent = [
    ...expected.flatMap(gapIn),
    ...(canRead ? intentGaps(subject, expected) : [unverified('unchecked', whyIntentIsUnread(context.sight))]),
    ...faults,
    ...unread,
  ];
  const gaps = [...intent, ...testing.gaps, ...unmarked].sort((a, b) => byGravity(a.allows, b.allows));
  const ifRead = (cell: Cell): Cell =>
    canRead ? cell : { answer: 'not_checked', reason: whyIntentIsUnread(context.sight) };
  const contradictions = gaps.filter(({ kind }) => kind === 'contradiction').length;
  const matches = matchOf(expected, intent);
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
      {
        aspect: 'built',
        ...ifRead(builtOf(subject, testing, expected, [...faults.filter(isStub), ...unread, ...unmarked])),
      },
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

function isStub({ kind }: Gap): boolean {
  return kind === 'stub';
}

/** `gaps` are its stubs, and the places in which none was looked for. */
function builtOf(
  { files }: Subject,
  { functions }: Testing,
  expected: readonly Expectation[],
  gaps: readonly Gap[],
): Cell {
  if (files.length === 0) return { answer: 'no', reason: 'no code belongs to it' };
  const size = `${counted(functions.length, 'function')} in ${counted(files.length, 'file')}`;
  const lacks =
    expected.filter(({ outcome, is_absent }) => outcome === 'missing' || is_absent).length + gaps.filter(isStub).length;
  if (lacks > 0)
    return { answer: 'partly', reason: `${size}, but ${counted(lacks, 'part is', 'parts are')} missing or unfinished` };
  const [doubt] = [...gaps, ...expected.flatMap(gapIn).filter(({ kind }) => kind === 'unchecked')];
  return doubt
    ? { answer: 'not_checked', reason: `${size}, but ${placed(doubt, doubt.text)}` }
    : { answer: 'yes', reason: size };
}

function matchOf(expected: readonly Expectation[], gaps: readonly Gap[]): Cell {
  const count = (wanted: Expectation['outcome']): number => expected.filter(({ outcome }) => outcome === wanted).length;
  const checks = expected.length - count('prose');
  const rules = gaps.filter(({ kind }) => kind === 'broken_rule').length;
  const doubt = count('not_checked') === 0 && gaps.find(({ kind }) => kind === 'unchecked');
  const reason = [
    checks > 0 ? `${count('holds')} of ${counted(checks, 'check')} held` : 'nothing is asked of it that code can check',
    count('not_checked') > 0 && `${count('not_checked')} could not be made`,
    doubt && placed(doubt, doubt.text),
    rules > 0 && counted(rules, 'rule violation'),
    count('prose') > 0 && `${counted(count('prose'), 'statement')} in prose not checked`,
  ]
    .filter(Boolean)
    .join('; ');
  if (gaps.some(({ allows }) => allows === 'drift')) return { answer: 'no', reason };
  if (count('missing') + rules > 0) return { answer: count('holds') > 0 ? 'partly' : 'no', reason };
  const isOpen = gaps.some(({ kind }) => kind === 'unchecked' || kind === 'no_intent');
  return { answer: isOpen ? 'not_checked' : 'yes', reason };
}
