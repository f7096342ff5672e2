import { compareText } from '../../../../graph/collections.ts';
import type { Pull, Steering } from './steering.ts';

/** Under steering, what has nothing to do with the subject keeps this share of its weight. */
const UNRELATED = 0.05;

/** A weight from 0 to 1 under steering: the subject decides, and the weight orders what matches about alike. */
export function steered(steering: Steering, weight: number, pull: Pull | undefined): number {
  return steering.size === 0 ? weight : UNRELATED * weight + (pull?.strength ?? 0) * (0.8 + 0.2 * weight);
}

/** The highest first, scaled so that it has 1. */
export function ranked<Item extends { score: number }>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  const sorted = items.toSorted((a, b) => b.score - a.score || compareText(keyOf(a), keyOf(b)));
  const top = sorted[0]?.score || 1;
  return sorted.map((item) => ({ ...item, score: item.score / top }));
}

/** In a ranked list, each further item of one sort keeps `share` of what the one before it kept, down to `least`. */
export function varied<Item extends { score: number }>(
  items: readonly Item[],
  sortOf: (item: Item) => string,
  share: number,
  least = 0,
): Item[] {
  const factors = new Map<string, number>();
  return items.map((item) => {
    const factor = factors.get(sortOf(item)) ?? 1;
    factors.set(sortOf(item), Math.max(factor * share, least));
    return { ...item, score: item.score * factor };
  });
}

/** More digits would show in a diff at any edit. */
export function rounded<Item extends { score: number }>(item: Item): Item {
  return { ...item, score: Number(item.score.toFixed(2)) };
}
