import type { Suggestion } from '../../../../contracts/operations/evidence/get-suggestions.ts';

export type Draft = Omit<Suggestion, 'ratio'>;

const MAX_EVIDENCE = 3;

/** How many of the thresholds an amount reaches. */
export function reached(amount: number, thresholds: readonly number[]): number {
  return thresholds.filter((threshold) => amount >= threshold).length;
}

/** The first few, of which the last says how many more there are. */
export function firstFew(evidence: Draft['evidence']): Draft['evidence'] {
  const more = evidence.length - MAX_EVIDENCE;
  return evidence
    .slice(0, MAX_EVIDENCE)
    .map((each, index) =>
      more > 0 && index === MAX_EVIDENCE - 1 ? { ...each, text: `${each.text} (and ${more} more)` } : each,
    );
}
