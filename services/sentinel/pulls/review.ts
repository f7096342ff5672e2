import type { GoalSource } from '../../../contracts/alignment.ts';
import { errorBodyOf } from '../../../contracts/error-body.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { SEVERITIES, type Severity } from '../../../contracts/findings.ts';
import type { CheckState, Remark, Review } from '../../../contracts/operations/pulls/review.ts';
import { REVIEW_CHECK_NAMES, type ReviewCheck } from '../../../contracts/pulls.ts';
import { listNote, oneLine } from '../../../graph/answers/views.ts';
import { leftBehindBy } from '../../../graph/change/left-behind.ts';
import { compareText, distinct } from '../../../graph/collections.ts';
import { blindnessOf } from '../alignment/judge.ts';
import { testsToRun } from '../alignment/tests-to-run.ts';
import { isAtLeast } from '../findings/policy.ts';
import { alignmentOf } from './checks/alignment.ts';
import { brokenCallers, brokenConsumers } from './checks/breakage.ts';
import { patternsIn } from './checks/patterns.ts';
import { brokenDecisions, brokenRules, freshFindings, unreadIn } from './checks/standards.ts';
import { stringsLeftBehind } from './checks/strings.ts';
import { riskOf } from './risk/risk.ts';
import type { Outcome, Subject } from './subject.ts';

const LISTED_TESTS = 8;

export interface Question {
  goal?: { text: string; source: GoalSource };
  checks: readonly ReviewCheck[];
  failOn: Severity | 'none';
}

type Result = Outcome & Pick<Review, 'risk' | 'alignment'>;

export async function reviewOf(subject: Subject, { goal, checks, failOn }: Question): Promise<Review> {
  const { context, comparison, edits, change } = subject;
  const left = await leftBehindBy(comparison);
  const results = new Map<ReviewCheck, Result>();
  const runs: Record<ReviewCheck, () => Promise<Result>> = {
    rules: () => brokenRules(subject),
    decisions: () => brokenDecisions(subject),
    callers: async () => brokenCallers(subject, left),
    consumers: () => brokenConsumers(subject),
    strings: () => stringsLeftBehind(subject, results.get('consumers')?.remarks ?? []),
    findings: () => freshFindings(subject),
    alignment: () => alignmentOf(subject, goal, results.get('findings')?.remarks ?? []),
    patterns: () => patternsIn(subject),
    risk: () => riskOf(subject, left, results.get('consumers')?.remarks ?? []),
  };
  for (const name of REVIEW_CHECK_NAMES)
    if (checks.includes(name)) results.set(name, await runs[name]().catch((error: unknown) => crashOf(name, error)));

  const unread = unreadIn(subject);
  const blind = [...blindnessOf(comparison), ...(unread.doubt ? [unread.doubt] : [])];
  const doubts = distinct([...blind, ...[...results.values()].flatMap(({ doubt }) => doubt ?? [])]);
  const remarks = [...results]
    .flatMap(([check, { remarks: drafts }]) =>
      drafts.map((draft): Remark => ({
        check,
        ...draft,
        blocks: failOn !== 'none' && isAtLeast(draft.severity, failOn),
      })),
    )
    .sort(inOrder);
  const blocking = remarks.filter(({ blocks }) => blocks).length;
  const { tests } = await testsToRun(comparison, edits, left);
  const sum = (field: 'additions' | 'deletions'): number =>
    comparison.files.reduce((total, { patch }) => total + patch[field], 0);
  return {
    repository: context.header,
    gate: {
      status: blocking > 0 ? 'failed' : doubts.length > 0 && failOn !== 'none' ? 'incomplete' : 'passed',
      fail_on: failOn,
      blocking,
      doubts,
    },
    totals: {
      files: comparison.files.length + (change?.leftOut.length ?? 0),
      added: sum('additions'),
      removed: sum('deletions'),
      remarks: remarks.length,
    },
    risk: results.get('risk')?.risk,
    alignment: results.get('alignment')?.alignment,
    checks: REVIEW_CHECK_NAMES.map((name) => stateOf(name, results.get(name), blind[0] ?? unread.gap)),
    notes: listNote('Not indexed, so not read', unread.paths),
    tests: { total: tests.length, first: tests.slice(0, LISTED_TESTS).map(({ path }) => path) },
    remarks,
  };
}

function stateOf(name: ReviewCheck, result: Result | undefined, blindness: string | undefined): CheckState {
  if (!result) return { name, status: 'not_checked', reason: 'left out of this review' };
  const reason = result.doubt ?? result.gap ?? blindness;
  // A risk is rated, and an alignment has its verdict, so neither is clean merely for want of remarks.
  const isFound =
    result.remarks.length > 0 || !!result.risk?.level || /partial|drift/.test(result.alignment?.verdict ?? '');
  return { name, status: isFound ? 'found' : reason ? 'not_checked' : 'clean', reason };
}

function crashOf(name: ReviewCheck, error: unknown): Result {
  // A store that is away says nothing about the check.
  if (error instanceof CodeatlasError && error.code === 'unavailable') throw error;
  return { remarks: [], doubt: `the check ${name} failed: ${oneLine(errorBodyOf(error).error.message)}` };
}

function inOrder(a: Remark, b: Remark): number {
  return (
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    REVIEW_CHECK_NAMES.indexOf(a.check as ReviewCheck) - REVIEW_CHECK_NAMES.indexOf(b.check as ReviewCheck) ||
    compareText(a.repository ?? '', b.repository ?? '') ||
    compareText(a.path, b.path) ||
    (a.line ?? 0) - (b.line ?? 0)
  );
}
