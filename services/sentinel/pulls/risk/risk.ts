import { type Factor, type Review, RISK_LEVELS } from '../../../../contracts/operations/pulls/review.ts';
import type { LeftBehind } from '../../../../graph/change/left-behind.ts';
import { historyOf } from '../../../../graph/history/history.ts';
import type { Draft, Outcome, Subject } from '../subject.ts';
import { churnOf, ownershipOf } from './past.ts';
import { blastRadiusOf, reachesOf, testGapsOf } from './reach.ts';

const SHOWN_EVIDENCE = 3;

/** A factor adds 0, 1 or 2 points. Two make the risk medium, and four high. It never fails a review. */
export async function riskOf(
  subject: Subject,
  left: readonly LeftBehind[],
  consumers: readonly Draft[],
): Promise<Outcome & Pick<Review, 'risk'>> {
  const [reaches, history] = await Promise.all([reachesOf(subject), historyOf(subject.context)]);
  const factors = [
    await blastRadiusOf(subject, reaches, left, consumers),
    churnOf(subject, history),
    await ownershipOf(subject, history),
    await testGapsOf(subject, reaches),
  ].map((factor): Factor => ({ ...factor, evidence: factor.evidence.slice(0, SHOWN_EVIDENCE) }));
  const rated = factors.flatMap(({ level }) => (level === 'not_checked' ? [] : RISK_LEVELS.indexOf(level)));
  const points = rated.reduce((sum, each) => sum + each, 0);
  const missing = factors.filter(({ level }) => level === 'not_checked').map(({ name }) => name);
  return {
    remarks: [],
    risk: { level: rated.length > 0 ? RISK_LEVELS[Math.min(2, Math.floor(points / 2))] : undefined, factors },
    gap: missing.length > 0 ? `it lacks ${missing.join(', ')}` : undefined,
  };
}
