import type { Finding } from '../../../contracts/findings.ts';
import type { Alignment, Problem } from '../../../contracts/operations/alignment/check-alignment.ts';
import { shortName } from '../../../contracts/operations/answer.ts';
import type { Context } from '../../../graph/answers/context.ts';
import type { Comparison } from '../../../graph/change/comparison.ts';
import type { Edit } from '../../../graph/change/edits.ts';
import { type LeftBehind, leftBehindBy } from '../../../graph/change/left-behind.ts';
import { type Elsewhere, leftBehindElsewhere } from '../../../graph/change/left-behind-elsewhere.ts';
import { outcomeOf } from '../../../graph/intent/checks.ts';
import { decisionsOf, isAbout, type PlacedDecision } from '../../../graph/intent/decisions.ts';
import { selectionAt } from '../../../graph/intent/dependencies.ts';
import { type Violations, violationsOf } from '../../../graph/rules/violations.ts';
import { CODE_CHECKS, type Findings, findingsIn } from '../findings/checks/index.ts';
import { idsOf } from './kinship.ts';

/** What one safeguard finds after the change and did not find before it. */
export interface News {
  problems: Problem[];
  /** Why finding nothing would prove nothing. */
  notChecked?: string;
}

interface Decided extends News {
  /** Each with the place of an edit that it is about. */
  decisions: (Alignment['decisions'][number] & Pick<Edit, 'path' | 'line'>)[];
}

export interface Safeguards {
  left: LeftBehind[];
  elsewhere: Elsewhere;
  rules: News;
  findings: News;
  decided: Decided;
}

/** All that is checked without a goal. `context` is that of the stored graph. */
export async function safeguardsOf(context: Context, comparison: Comparison, edits: Edit[]): Promise<Safeguards> {
  const [left, elsewhere, rules, findings, decided] = await Promise.all([
    leftBehindBy(comparison),
    leftBehindElsewhere(context, comparison),
    newViolations(comparison),
    newFindings(comparison),
    touchedDecisions(comparison, edits),
  ]);
  return { left, elsewhere, rules, findings, decided };
}

export async function newViolations({ before, after, files }: Comparison): Promise<News & { fresh: Violations }> {
  const now = await violationsOf(after, { paths: pathsOn('to', files) });
  const olds =
    now.violations.length > 0 ? (await violationsOf(before, { paths: pathsOn('from', files) })).violations : [];
  const formerPaths = new Map(files.map(({ patch }) => [patch.to, patch.from]));
  const known = new Set(olds.map(({ rule, path, subject }) => JSON.stringify([rule, path, subject])));
  const [unchecked, doubt] = [now.unchecked[0], now.doubts[0]];
  const lack = now.checked.length === 0 ? 'there are none that code can check' : undefined;
  const violations = now.violations.filter(
    ({ rule, path, subject }) => !known.has(JSON.stringify([rule, formerPaths.get(path), subject])),
  );
  return {
    fresh: { ...now, violations },
    problems: violations.map(({ rule, path, line, message }) => ({
      kind: 'rule',
      path,
      line,
      reason: `${message} (rule ${rule})`,
    })),
    notChecked: unchecked
      ? `${unchecked.rule ? `${unchecked.rule}: ` : ''}${unchecked.reason}`
      : doubt
        ? `${doubt.rule} in ${doubt.path}: ${doubt.reason}`
        : lack,
  };
}

export async function newFindings({ before, after, files }: Comparison): Promise<News & { fresh: Findings }> {
  // Broken rules are a safeguard of their own.
  const checks = CODE_CHECKS.filter(({ name }) => name !== 'rule');
  const now = await findingsIn(after, { checks, paths: pathsOn('to', files) });
  const olds =
    now.findings.length > 0 ? (await findingsIn(before, { checks, paths: pathsOn('from', files) })).findings : [];
  // Each old finding accounts for one: itself where it stayed, or else its like under another name.
  let fresh = now.findings;
  for (const field of ['fingerprint', 'likeness'] as const) {
    fresh = fresh.filter((finding) => {
      const at = olds.findIndex((old) => old[field] === finding[field]);
      return at < 0 || !olds.splice(at, 1);
    });
  }
  const problemOf = ({ check, severity, message, path, line, symbol }: Finding): Problem[] =>
    path === undefined
      ? []
      : [{ kind: 'finding', severity, id: symbol, path, line, reason: `${severity} ${check}: ${message}` }];
  const missed = now.checks.find(({ state }) => state !== 'ran');
  return {
    fresh: { ...now, findings: fresh },
    problems: fresh.flatMap(problemOf),
    notChecked: missed && `${missed.check}: ${missed.note}`,
  };
}

/** The decisions in force that are about what changed. One whose check held before and fails now is a broken rule. */
export async function touchedDecisions({ before, after }: Comparison, edits: readonly Edit[]): Promise<Decided> {
  const inForce = (await decisionsOf(after)).filter(({ isInForce }) => isInForce);
  if (inForce.length === 0) return { problems: [], decisions: [], notChecked: 'none is in force' };
  const olds = new Map((await decisionsOf(before)).map((decision) => [decision.id, decision]));
  const clausesOf = ({ constraints, prohibitions }: PlacedDecision): PlacedDecision['constraints'] => [
    ...constraints,
    ...prohibitions,
  ];
  const problems: Problem[] = [];
  const decisions: Decided['decisions'] = [];
  for (const decision of inForce) {
    const { id, title, feature } = decision;
    const former = olds.get(id)!;
    const selection = feature?.now && (await selectionAt(after, feature.now));
    const edit = edits.find((each) =>
      idsOf(each).some((one) => isAbout(decision, one) || isAbout(former, one) || selection?.holds(one)),
    );
    if (edit)
      decisions.push({ id, title, reason: `${shortName(edit.id)} is ${edit.kind}`, path: edit.path, line: edit.line });
    for (const [index, { text, check }] of clausesOf(decision).entries()) {
      const outcome = check && (await outcomeOf(after, check));
      if (
        outcome?.verdict !== 'broken' ||
        (await outcomeOf(before, clausesOf(former)[index]!.check!)).verdict === 'broken'
      )
        continue;
      const { path, line } = outcome.places[0] ?? edit ?? edits[0]!;
      problems.push({ kind: 'rule', path, line, reason: `breaks ${id}, "${text}": ${outcome.reason}` });
    }
  }
  return { problems, decisions };
}

function pathsOn(side: 'from' | 'to', files: Comparison['files']): string[] {
  return files.flatMap(({ patch }) => patch[side] ?? []);
}
