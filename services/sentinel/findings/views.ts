import { SEVERITIES, type Severity, type Sighting } from '../../../contracts/findings.ts';
import type { FindingView, Summary } from '../../../contracts/operations/findings/shapes.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { acceptedBy } from './baseline.ts';
import { inPlaceOrder } from './checks/identity.ts';
import { isActive, isResolved, standingOf } from './lifecycle.ts';
import { isAtLeast, policyOf } from './policy.ts';
import { idOf } from './register.ts';
import type { Scan } from './scan.ts';

export interface GateInput {
  fail_on?: Severity | 'none';
  baseline?: boolean;
}

export interface Report {
  summary: Summary;
  /** What fails the gate comes first, then the gravest. */
  entries: { sighting: Sighting; view: FindingView }[];
}

/** A scan with its ids, statuses and gate. */
export async function reportOf(context: Context, { record }: Scan, input: GateInput = {}): Promise<Report> {
  const { call, header, repository, sight, tree } = context;
  const register = await call.store.records.get('finding_register', repository.identity);
  const known = new Map(register?.entries.map((entry) => [entry.reference, entry]));
  const policy = await policyOf(context);
  const failOn = input.fail_on ?? policy.failOn;
  const present = record.sightings.filter((sighting) => !isResolved(sighting));
  const { accepted, problem: baselineProblem } =
    input.baseline === false ? { accepted: new Set() } : await acceptedBy(context, policy.baseline, present);
  const staleness = header.fresh
    ? undefined
    : `the latest code was not scanned: ${header.stale_reason?.replace(/\.$/, '')}`;
  const problem = staleness ?? policy.mistake ?? baselineProblem;

  const entries = record.sightings.map((sighting) => {
    const { check, severity, message, path, line, symbol, fingerprint, reference, change } = sighting;
    const entry = known.get(reference)!;
    const { status, note } = standingOf(sighting, entry.judgement);
    const isAccepted = accepted.has(sighting);
    const view: FindingView = {
      id: idOf(entry, sight),
      reference,
      check,
      severity,
      status,
      message,
      path,
      line,
      symbol,
      fingerprint,
      first_seen_at: sighting.firstSeenAt,
      change: change.generation === record.generation.indexedAt ? change.kind : undefined,
      set: note && { by: note.by.name, kind: note.by.kind, at: note.at, reason: note.reason },
      in_baseline: isAccepted,
      blocks: isActive(status) && !isAccepted && failOn !== 'none' && isAtLeast(severity, failOn),
    };
    return { sighting, view };
  });
  const rank = ({ blocks, severity }: FindingView): number =>
    SEVERITIES.indexOf(severity) - (blocks ? SEVERITIES.length : 0);
  entries.sort((a, b) => rank(a.view) - rank(b.view) || inPlaceOrder(a.view, b.view));

  const count = (test: (view: FindingView) => boolean): number => entries.filter(({ view }) => test(view)).length;
  const active = (severity: Severity): number => count((view) => isActive(view.status) && view.severity === severity);
  const changed = (kind: FindingView['change']): number => count(({ change }) => change === kind);
  const blocking = count(({ blocks }) => blocks);
  const summary: Summary = {
    scanned_at: record.scannedAt,
    inventory: record.inventory,
    checks: record.checks,
    unread_files: tree.files.filter(({ status }) => status !== 'indexed').length,
    active: { critical: active('critical'), high: active('high'), medium: active('medium'), low: active('low') },
    changes: { new: changed('new'), reopened: changed('reopened'), resolved: changed('resolved') },
    gate: {
      passed: blocking === 0 && problem === undefined,
      fail_on: failOn,
      blocking,
      in_baseline: count((view) => view.in_baseline && isActive(view.status)),
      problem,
    },
  };
  return { summary, entries };
}
