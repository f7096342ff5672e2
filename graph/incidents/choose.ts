import { groupBy } from '../collections.ts';
import type { Member } from '../organisation/members.ts';
import type { Fit, PlacedFrame } from './fits.ts';

/** A fit this far behind a frame's best is out, whatever the other frames say. */
const OUTCLASSED = 3;
/** Packages whose points over the whole trace are closer than this cannot be told apart. */
const DECISIVE = 2;
/** A bundle's function is known by its name alone, which may be a coincidence. */
const TRUSTED = 5;

export type Candidate = Fit & { member: Member };

export interface Choice {
  /** More than one is a tie. */
  candidates: Candidate[];
  /** Enough speaks for them, in this frame or in the others. */
  isTrusted: boolean;
}

/** For each frame, the best of its fits. The frames of a trace mostly share a package, so they vouch for each other. */
export function choose(frames: readonly PlacedFrame[], fits: readonly Candidate[][]): Choice[] {
  const contenders = fits.map((all) => {
    const best = Math.max(...all.map(({ points }) => points));
    return all.filter(({ points }) => best - points < OUTCLASSED);
  });
  const unitOf = ({ member, unit }: Candidate): string => `${member.repository.id} ${unit}`;
  const bestByUnit = contenders.map(
    (all) =>
      new Map([...groupBy(all, unitOf)].map(([unit, group]) => [unit, group.sort((a, b) => b.points - a.points)[0]!])),
  );
  const supportFor = (candidate: Candidate, frame: number): Candidate[] =>
    bestByUnit.flatMap((best, other) => (other === frame ? [] : (best.get(unitOf(candidate)) ?? [])));
  const sumOf = (all: Candidate[]): number => all.reduce((sum, { points }) => sum + points, 0);
  const hasCertainFrame = contenders.some(
    (all, frame) => frames[frame]!.place.kind === 'own' && all.some(({ isCertain }) => isCertain),
  );

  return contenders.map((all, frame) => {
    const scored = all.map((candidate) => {
      const support = supportFor(candidate, frame);
      const confirmed = [candidate, ...support].filter(({ isConfirmed }) => isConfirmed);
      const isTrusted = frames[frame]!.place.kind === 'dependency' || sumOf(confirmed) >= TRUSTED;
      return { candidate, total: candidate.points + sumOf(support), isTrusted };
    });
    const trusted = scored.filter(({ isTrusted }) => isTrusted);
    // Once the trace is known to come from one place, a namesake somewhere else is no candidate.
    const pool = trusted.length > 0 || hasCertainFrame ? trusted : scored;
    const best = Math.max(...pool.map(({ total }) => total));
    const candidates = pool
      .filter(({ total }) => best - total < DECISIVE)
      .sort(
        (a, b) => b.total - a.total || Number(b.candidate.line !== undefined) - Number(a.candidate.line !== undefined),
      )
      .map(({ candidate }) => candidate);
    return { candidates, isTrusted: trusted.length > 0 };
  });
}
