import type { Annotation, AnnotationTarget, AnnotationThread } from '../../contracts/annotations.ts';
import { pathOfId } from '../../contracts/graph.ts';
import type { Pin } from '../../contracts/pins.ts';
import type { Context } from '../answers/context.ts';
import type { Sight } from '../answers/sight.ts';
import { compareText } from '../collections.ts';
import { follow, linesOf, type Place, seesAll, type Whereabouts } from './pins.ts';
import { followRange } from './ranges.ts';
import { annotationThreads } from './threads.ts';

/** An annotation that the caller may see. */
export interface SeenAnnotation extends Annotation {
  replaces?: string;
  replacedBy?: string;
}

/**
 * The same, with where its target is in this checkout. `now` is the node, the symbol or file around a range, or the
 * start of an edge. It stays when only the range's text or the edge is gone.
 */
export interface PlacedAnnotation extends SeenAnnotation, Whereabouts {
  /** The end of an edge. */
  to?: Place;
  /** The lines of a range, or the first line that shows an edge. */
  lines?: { path: string; start: number; end: number };
}

/** The active annotations, newest first. There are none at the level `metadata`, which is not the same as none written. */
export async function annotationsOf(context: Context): Promise<PlacedAnnotation[]> {
  const active = (await seenAnnotations(context)).filter(({ status }) => status === 'active');
  return placed(context, active);
}

/** Of every status, newest first. With `isWanted`, only the threads that hold such an entry. */
export async function seenAnnotations(
  { call, repository, sight }: Context,
  isWanted: (entry: Annotation) => boolean = () => true,
): Promise<SeenAnnotation[]> {
  const threads = await annotationThreads(call.store.records, repository.identity);
  return seenIn(
    threads.filter(({ entries }) => entries.some(isWanted)),
    sight,
  );
}

export function seenIn(threads: readonly AnnotationThread[], sight: Sight): SeenAnnotation[] {
  return threads
    .flatMap(({ entries }) =>
      entries
        .filter(({ target }) => seesAll(sight, pinsIn(target)))
        .map((entry, index, seen) => ({ ...entry, replaces: seen[index - 1]?.id, replacedBy: seen[index + 1]?.id })),
    )
    .sort((a, b) => compareText(b.author.at, a.author.at) || compareText(a.id, b.id));
}

export async function placed(context: Context, annotations: readonly SeenAnnotation[]): Promise<PlacedAnnotation[]> {
  const places = await follow(
    context,
    annotations.flatMap(({ target }) => pinsIn(target)),
  );
  const pathOf = (pin: Pin): string => places.get(pin)!.now?.path ?? pathOfId(pin.id);
  const sources = await linesOf(
    context,
    annotations.flatMap(({ target }) => (target.kind === 'range' ? [pathOf(target.pin)] : [])),
  );

  async function whereIs(target: AnnotationTarget): Promise<Omit<PlacedAnnotation, keyof SeenAnnotation>> {
    const home = places.get(target.pin)!;
    const { state, now } = home;
    if (target.kind === 'node') return home;
    if (target.kind === 'range') {
      const path = pathOf(target.pin);
      const found = followRange(target.range, sources.get(path)!, now);
      if (!found) return { state: state === 'unknown' ? state : 'gone', now };
      const { isChanged, ...lines } = found;
      return {
        state: path === pathOfId(target.pin.id) ? 'present' : 'moved',
        now,
        isChanged,
        lines: { path, ...lines },
      };
    }

    const end = places.get(target.to)!;
    const states = [state, end.state];
    if (!now || !end.now) return { state: states.includes('gone') ? 'gone' : 'unknown', now, to: end.now };
    const edges = await (await import('./dependencies.ts')).edgesAcross(context, now, end.now);
    const edge = edges.find(({ type }) => type === (target.edgeType ?? type));
    if (!edge) return { state: 'gone', now, to: end.now };
    const lines = { path: pathOfId(edge.from), start: edge.lines[0]!, end: edge.lines[0]! };
    return { state: states.includes('moved') ? 'moved' : 'present', now, to: end.now, lines };
  }

  const all: PlacedAnnotation[] = [];
  for (const annotation of annotations) all.push({ ...annotation, ...(await whereIs(annotation.target)) });
  return all;
}

export function pinsIn(target: AnnotationTarget): Pin[] {
  return target.kind === 'edge' ? [target.pin, target.to] : [target.pin];
}
