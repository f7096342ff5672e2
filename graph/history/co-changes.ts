import { compareText } from '../collections.ts';
import type { CoChange, Commit, FileHistory } from './model.ts';

/** In a larger commit, two files say little about each other. */
const MAX_FILES = 20;
const MIN_TOGETHER = 3;
const MIN_STRENGTH = 0.25;

/** `files` must be in path order. */
export function coChangesOf(files: ReadonlyMap<string, FileHistory>): CoChange[] {
  const candidates = [...files]
    .map(([path, { changes }]) => ({ path, changes: changes.filter(({ fileCount }) => fileCount <= MAX_FILES) }))
    .filter(({ changes }) => changes.length >= MIN_TOGETHER);
  const earlierFiles = new Map<Commit, number[]>();
  const pairs: CoChange[] = [];
  candidates.forEach(({ path, changes }, place) => {
    const counts = new Map<number, number>();
    for (const commit of changes) {
      const others = earlierFiles.get(commit) ?? [];
      for (const other of others) counts.set(other, (counts.get(other) ?? 0) + 1);
      others.push(place);
      earlierFiles.set(commit, others);
    }
    for (const [other, together] of counts) {
      const partner = candidates[other]!;
      // Both files count, or a changelog would be everybody's partner.
      const strength = (2 * together) / (changes.length + partner.changes.length);
      if (together >= MIN_TOGETHER && strength >= MIN_STRENGTH)
        pairs.push({ a: partner.path, b: path, together, strength });
    }
  });
  const rank = ({ together, strength }: CoChange): number => strength * Math.log(together);
  return pairs.sort((x, y) => rank(y) - rank(x) || compareText(x.a, y.a) || compareText(x.b, y.b));
}
