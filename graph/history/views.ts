import type { HotSpot } from '../../contracts/operations/history/get-history.ts';
import type { CommitView } from '../../contracts/operations/history/views.ts';
import { languageOf } from '../../languages/registry.ts';
import { compareText } from '../collections.ts';
import { isWithin } from '../tree.ts';
import { dayOf } from './authors.ts';
import type { Commit, History } from './model.ts';

export function commitView({ id, time, author, subject, fileCount, noise }: Commit): CommitView {
  return { id, date: dayOf(time), author: author.name, subject, files: fileCount, noise };
}

/** The files in a folder that changed most, and most lately. Source files come before the rest. */
export function hotSpotsOf({ files }: History, folder: string): HotSpot[] {
  return [...files]
    .filter(([path, { changes }]) => changes.length > 0 && isWithin(path, folder))
    .map(([path, file]) => ({ path, file, isSource: Number(languageOf(path) !== undefined) }))
    .sort((a, b) => b.isSource - a.isSource || b.file.heat - a.file.heat || compareText(a.path, b.path))
    .map(({ path, file: { changes, heat } }) => ({
      path,
      changes: changes.length,
      authors: new Set(changes.map(({ author }) => author)).size,
      last: spanOf(changes).last,
      heat: Number(heat.toFixed(1)),
    }));
}

/** A rebase keeps the authors' dates, so the order of commits does not tell these. */
export function spanOf(commits: readonly Commit[]): { first: string; last: string } {
  const pick = (choose: typeof Math.min): number =>
    commits.reduce((best, { time }) => choose(best, time), commits[0]!.time);
  return { first: dayOf(pick(Math.min)), last: dayOf(pick(Math.max)) };
}
