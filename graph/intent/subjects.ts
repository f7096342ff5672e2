import type { AnnotationThread } from '../../contracts/annotations.ts';
import { pathOfId } from '../../contracts/graph.ts';
import type { Pin } from '../../contracts/pins.ts';
import type { Context } from '../answers/context.ts';
import { remembered } from '../answers/remember.ts';
import { distinct } from '../collections.ts';
import { nodeMap } from '../nodes.ts';
import { fileNameOf, isWithin } from '../tree.ts';
import { pinsIn, placed, type PlacedAnnotation, type SeenAnnotation, seenIn } from './annotations.ts';
import { isGroup, isInside } from './pins.ts';

/** What an answer is about: a symbol, file, folder or group, and all that is in it. */
export interface Subject {
  id: string;
  /** The class, file and folders around it count too. */
  withSurroundings?: boolean;
  /** Only these lines of its file count. */
  lines?: { start: number; end: number };
}

type Threads = readonly AnnotationThread[];

const latestIn = remembered(
  async (): Promise<{ threads?: Threads; active?: SeenAnnotation[]; missing?: Set<string> }> => ({}),
);

/** The active annotations that bear on these, newest first. It works out no other's place, so others cost little. */
export async function annotationsOn(
  context: Context,
  threads: Threads,
  subjects: readonly Subject[],
): Promise<PlacedAnnotation[]> {
  const latest = await latestIn(context);
  if (latest.threads !== threads) {
    const active = seenIn(threads, context.sight).filter(({ status }) => status === 'active');
    const ids = active.flatMap(({ target }) => pinsIn(target).flatMap(({ id, body }) => (body ? [id] : [])));
    const nodes = await nodeMap(context.graph, ids);
    Object.assign(latest, { threads, active, missing: new Set(ids.filter((id) => !nodes.has(id))) });
  }
  const { active, missing } = latest as Required<typeof latest>;

  const paths = new Set(subjects.map(({ id }) => pathOfId(id)));
  const files = [...paths].filter((path) => context.tree.file(path));
  const folders = [...paths].filter((path) => !context.tree.file(path) && context.tree.folders.has(path));
  const hasGroups = files.length + folders.length < paths.size;
  const texts = missing.size > 0 && files.length > 0 ? [...(await context.graph.sources(files)).values()] : [];
  const names = distinct(files.map(fileNameOf));

  function mayBeHere(pin: Pin): boolean {
    if (isGroup(pin)) return hasGroups;
    const path = pathOfId(pin.id);
    if (paths.has(path) || folders.some((folder) => isWithin(path, folder))) return true;
    if (pin.type === 'Directory') return [...paths].some((each) => isWithin(each, path));
    if (!missing.has(pin.id)) return false;
    const traces = [pin.name, pin.body!.probe ?? pin.name];
    return (
      folders.length > 0 || names.includes(pin.name) || texts.some((text) => traces.some((each) => text.includes(each)))
    );
  }

  const candidates = active.filter(({ target }) => pinsIn(target).some(mayBeHere));
  return (await placed(context, candidates)).filter((annotation) => bearsOn(annotation, subjects));
}

export function bearsOn({ target, now, to, lines }: PlacedAnnotation, subjects: readonly Subject[]): boolean {
  const home = now?.id ?? target.pin.id;
  const end = target.kind === 'edge' ? (to?.id ?? target.to.id) : undefined;
  // A range or an edge is at its own lines, unless they are gone.
  const span = lines ?? (now?.id.includes('::') ? now : undefined);
  return subjects.some(({ id, withSurroundings, lines: shown }) => {
    if (end !== undefined && isInside(end, id) && !shown) return true;
    if (shown && span) return span.path === pathOfId(id) && span.start <= shown.end && span.end >= shown.start;
    if (isInside(home, id) || (lines && isInside(lines.path, id))) return true;
    return withSurroundings === true && target.kind === 'node' && isInside(id, home);
  });
}
