import { hash } from 'node:crypto';
import type { SavedGroup, SavedGrouping } from '../../contracts/features.ts';
import type { Sight } from '../answers/sight.ts';

/** The saved groups that a caller may know of. */
export function visibleGroups(saved: SavedGrouping | undefined, sight: Sight): SavedGroup[] {
  return (saved?.groups ?? []).filter((group) => sight.key === '' || group.paths.every((path) => sight.sees(path)));
}

/** A counter would tell a caller how often others saved what is hidden from it. */
export function revisionOf(groups: readonly SavedGroup[]): string {
  const saves = groups.map(({ id, name, members, author, savedAt }) => [id, name, members, author, savedAt]);
  return `r${groups.length === 0 ? 0 : hash('sha256', JSON.stringify(saves)).slice(0, 10)}`;
}
