import { hash } from 'node:crypto';
import type { SavedGroup, SavedGrouping, SavedStep } from '../../contracts/features.ts';
import type { Sight } from '../answers/sight.ts';
import { compareText } from '../collections.ts';

/** The saved groups that a caller may know of. */
export function visibleGroups(saved: SavedGrouping | undefined, sight: Sight): SavedGroup[] {
  return (saved?.groups ?? []).filter((group) => isVisible(group, sight));
}

/** The latest save that the caller may know of, unless a hidden one has changed its groups since. */
export function lastStep(saved: SavedGrouping | undefined, sight: Sight): SavedStep | undefined {
  const step = saved?.steps?.findLast(({ before, after }) =>
    [...before, ...after].every((group) => isVisible(group, sight)),
  );
  if (!step) return undefined;
  const ids = new Set([...step.before, ...step.after].map(({ id }) => id));
  const present = visibleGroups(saved, sight).filter(({ id }) => ids.has(id));
  return revisionOf(present.sort(byId)) === revisionOf(step.after.toSorted(byId)) ? step : undefined;
}

/** A counter would tell a caller how often others saved what is hidden from it. */
export function revisionOf(groups: readonly SavedGroup[]): string {
  const saves = groups.map(({ id, name, members, author, savedAt }) => [id, name, members, author, savedAt]);
  return `r${groups.length === 0 ? 0 : hash('sha256', JSON.stringify(saves)).slice(0, 10)}`;
}

function isVisible(group: SavedGroup, sight: Sight): boolean {
  return sight.key === '' || group.paths.every((path) => sight.sees(path));
}

function byId(a: SavedGroup, b: SavedGroup): number {
  return compareText(a.id, b.id);
}
