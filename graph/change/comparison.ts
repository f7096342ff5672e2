import { CodeatlasError } from '../../contracts/errors.ts';
import type { Context } from '../answers/context.ts';
import { type ChangedFile, overlayOf, requireCode } from '../overlay/overlay.ts';
import { type Edit, editsOf } from './edits.ts';
import type { Patch, Side } from './patches.ts';
import { type Versions, versionsOf } from './versions.ts';

/** A repository before and after a change. Either side may be the index itself. */
export interface Comparison {
  before: Context;
  after: Context;
  files: Versions[];
  /** By path and line. */
  edits: Edit[];
}

/** `indexed` is the side that the index shows, where that is known. */
export async function compare(context: Context, patches: readonly Patch[], indexed?: Side): Promise<Comparison> {
  requireCode(context);
  refuseRepeats(patches);
  const files = await versionsOf(context, patches, indexed);
  const read = files.filter(({ unread }) => !unread);
  const paths = read.flatMap(({ patch: { from, to } }) => [from ?? to!, to ?? from!]);
  const stored = await context.graph.sources(paths);

  function sideOf(place: 'from' | 'to', version: 'before' | 'after'): Promise<Context> {
    const texts = new Map(paths.map((path): [string, string | undefined] => [path, undefined]));
    for (const file of read) if (file.patch[place]) texts.set(file.patch[place], file[version]);
    const changed = [...texts].map(([path, text]): ChangedFile => ({ path, text }));
    return overlayOf(
      context,
      changed.filter(({ path, text }) => text !== stored.get(path)),
    );
  }
  const [before, after] = await Promise.all([sideOf('from', 'before'), sideOf('to', 'after')]);
  return { before, after, files, edits: await editsOf(before, after, files) };
}

function refuseRepeats(patches: readonly Patch[]): void {
  const seen = new Set<string>();
  for (const { to } of patches) {
    if (to === undefined) continue;
    if (seen.has(to))
      throw new CodeatlasError(
        'invalid_input',
        `The diff changes ${to} twice. Give one diff, not a series of patches.`,
      );
    seen.add(to);
  }
}
