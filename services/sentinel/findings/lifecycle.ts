import type { Finding, FindingStatus, Sighting, StatusNote } from '../../../contracts/findings.ts';
import { compareText } from '../../../graph/collections.ts';

const KEPT_RESOLVED = 1000;

/** What one scan saw. */
export interface Pass {
  /** By reference. */
  seen: ReadonlyMap<string, Finding>;
  wouldSee(finding: Finding): boolean;
  startedAt: string;
  /** When its generation was indexed. */
  generation: string;
}

/** The sightings of a branch after a scan. */
export function sightingsAfter(
  before: readonly Sighting[],
  { seen, wouldSee, startedAt, generation }: Pass,
): Sighting[] {
  const change = (kind: Sighting['change']['kind']): Sighting['change'] => ({ kind, at: startedAt, generation });
  const known = new Map(before.map((sighting) => [sighting.reference, sighting]));
  const present = [...seen].map(([reference, finding]): Sighting => {
    const earlier = known.get(reference);
    if (!earlier) return { ...finding, reference, firstSeenAt: startedAt, change: change('new') };
    // A scan that began before the claim says nothing about the fix.
    const claim = earlier.claim && earlier.claim.at > startedAt ? earlier.claim : undefined;
    const isBack = earlier.change.kind === 'resolved' || claim !== earlier.claim;
    return {
      ...finding,
      reference,
      firstSeenAt: earlier.firstSeenAt,
      change: isBack ? change('reopened') : earlier.change,
      claim,
    };
  });
  const absent = before
    .filter(({ reference }) => !seen.has(reference))
    .map((each) =>
      isResolved(each) || !wouldSee(each) ? each : { ...each, change: change('resolved'), claim: undefined },
    );
  const resolved = absent.filter(isResolved).sort((a, b) => compareText(b.change.at, a.change.at));
  return [...present, ...absent.filter((each) => !isResolved(each)), ...resolved.slice(0, KEPT_RESOLVED)];
}

/** The status, and the note of whoever set it. */
export function standingOf(
  sighting: Sighting,
  judgement: StatusNote | undefined,
): { status: FindingStatus; note?: StatusNote } {
  const { change, claim } = sighting;
  if (isResolved(sighting)) return { status: 'resolved' };
  // What was acknowledged needs a new look when it comes back. What was false stays false.
  const hasLapsed =
    change.kind === 'reopened' && judgement?.status !== 'false_positive' && (judgement?.at ?? '') < change.at;
  const note = claim ?? (hasLapsed ? undefined : judgement);
  return { status: note?.status ?? 'open', note };
}

export function isActive(status: FindingStatus): boolean {
  return status !== 'resolved' && status !== 'false_positive';
}

export function isResolved({ change }: Sighting): boolean {
  return change.kind === 'resolved';
}
