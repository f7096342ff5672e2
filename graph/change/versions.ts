import type { Context } from '../answers/context.ts';
import { isJunkPath, reasonToSkip } from '../file-kinds.ts';
import {
  holds,
  isOnlyRemoval,
  isStoredAs,
  linesOf,
  type Patch,
  showsWholeFile,
  type Side,
  versionOn,
  wholeText,
} from './patches.ts';

/** One changed file, on both sides. A side where it does not exist has no text, and neither has an unread file. */
export interface Versions {
  patch: Patch;
  before?: string;
  after?: string;
  /** It is of a kind that no index holds, or its patch does not fit the indexed text. */
  unread?: 'not_indexed' | 'does_not_fit';
}

/** The whole texts behind patches. `indexed` is the side that the index shows, where that is known. */
export async function versionsOf(context: Context, patches: readonly Patch[], indexed?: Side): Promise<Versions[]> {
  const sources = await context.graph.sources(patches.flatMap(({ from, to }) => [from ?? to!, to ?? from!]));
  return patches.map((patch): Versions => {
    const { from, to, chunks } = patch;
    const [path, record] = [(to ?? from)!, context.tree.file((to ?? from)!)];
    const isLeftOut = record
      ? record.status === 'skipped'
      : isJunkPath(path) || !!reasonToSkip(path, 0) || (indexed === 'new' && to !== undefined);
    const isLink = [patch.oldMode, patch.newMode].some((mode) => mode === '120000' || mode === '160000');
    // The file is binary to git, or a client kept its text back.
    const isWithheld = chunks.length === 0 && from === to && patch.oldMode === patch.newMode;
    if (isLeftOut || isLink || isWithheld) return { patch, unread: 'not_indexed' };
    // Dropping it would call a change clean that was never read, and tell that the path is hidden.
    if (![from ?? path, path].every(context.sight.sees)) return { patch, unread: 'does_not_fit' };
    if (from === undefined) return { patch, after: indexed === 'new' ? sources.get(to!) : wholeText(patch, 'new') };
    if (to === undefined) return { patch, before: wholeText(patch, 'old') };

    const [old, current] = [sources.get(from), sources.get(to)];
    const [oldLines, currentLines] = [old?.split('\n'), current?.split('\n')];
    const holdsOld = indexed !== 'new' && oldLines && holds(oldLines, patch, 'old');
    const holdsNew = currentLines && holds(currentLines, patch, 'new');
    // A change of white space fits both sides, and so does one that only adds to the end or takes from it.
    if (holdsNew && !(holdsOld && (isOnlyRemoval(patch) || patch.deletions > 0)))
      return { patch, before: versionOn('old', currentLines, patch), after: current };
    if (holdsOld) return { patch, before: old, after: versionOn('new', oldLines, patch) };
    if (showsWholeFile(patch)) return { patch, before: wholeText(patch, 'old'), after: wholeText(patch, 'new') };
    const moved = indexed !== 'new' && oldLines && movedToFit(patch, oldLines);
    return moved
      ? { patch: moved, before: old, after: versionOn('new', oldLines, moved) }
      : { patch, unread: 'does_not_fit' };
  });
}

/** The index may be of a later commit, in which the same lines lie elsewhere. Each hunk must fit exactly one place. */
function movedToFit(patch: Patch, source: string[]): Patch | undefined {
  const chunks: Patch['chunks'] = [];
  for (const chunk of patch.chunks) {
    const wanted = linesOf([chunk], 'old');
    const places = [...source.keys()].filter((at) =>
      wanted.every(({ text }, step) => isStoredAs(source[at + step], text)),
    );
    const last = chunks.at(-1);
    if (wanted.length === 0 || places.length !== 1 || (last && places[0]! + 1 < last.oldStart + last.oldLines))
      return undefined;
    chunks.push(shifted(chunk, places[0]! + 1 - chunk.oldStart));
  }
  return { ...patch, chunks };
}

function shifted(chunk: Patch['chunks'][number], by: number): Patch['chunks'][number] {
  const changes = chunk.changes.map((change) =>
    change.type === 'normal'
      ? { ...change, ln1: change.ln1 + by, ln2: change.ln2 + by }
      : { ...change, ln: change.ln + by },
  );
  return { ...chunk, changes, oldStart: chunk.oldStart + by, newStart: chunk.newStart + by };
}
