import { rangeLabel, shortName } from '../../../contracts/operations/answer.ts';
import type { AnnotationView } from '../../../contracts/operations/intent/annotations.ts';
import { codeLabel, type CodeView, withRemarks } from '../../../contracts/operations/intent/shapes.ts';
import type { Pin } from '../../../contracts/pins.ts';
import type { PlacedAnnotation } from '../../../graph/intent/annotations.ts';
import type { Place } from '../../../graph/intent/pins.ts';

export function annotationView(annotation: PlacedAnnotation): AnnotationView {
  const { id, type, status, text, author, target, state, now, isChanged, lines, replaces, replacedBy } = annotation;
  return {
    id,
    type,
    status,
    text,
    author,
    kind: target.kind,
    target: { named: target.pin.id, state, now, changed: isChanged },
    ...(target.kind === 'edge' && { to: endView(target.to, annotation.to), edge_type: target.edgeType }),
    ...(target.kind === 'range' && { quote: target.range.quote }),
    lines,
    place: placeInWords(annotation),
    replaces,
    replaced_by: replacedBy,
    events: annotation.events.map(({ formerText, ...event }) => ({ ...event, former_text: formerText })),
  };
}

export function placeInWords({ target, state, now, to, isChanged, lines }: PlacedAnnotation): string {
  const { pin } = target;
  if (target.kind === 'node') return codeLabel({ named: pin.id, state, now, changed: isChanged });
  const unread = state === 'unknown' && 'its file could not be read whole';
  if (target.kind === 'range') {
    if (!lines) {
      const fate = unread || `their text is GONE: ${JSON.stringify(target.range.quote)}`;
      return withRemarks(`lines of ${now?.id ?? pin.id}`, [`once ${rangeLabel(target.range)}`, fate]);
    }
    const remarks = [state === 'moved' && `was in ${pin.paths[0]}`, isChanged && 'edited since'];
    return withRemarks(`${lines.path}:${rangeLabel(lines)}`, remarks);
  }
  const arrow = `-${target.edgeType ?? ''}-> ${to?.id ?? target.to.id}`.replace(/^--/, '-');
  return lines
    ? `${lines.path}:${lines.start} ${shortName(now!.id)} ${arrow}`
    : withRemarks(`${now?.id ?? pin.id} ${arrow}`, [unread || 'the edge is GONE']);
}

function endView({ id }: Pin, now: Place | undefined): CodeView {
  return { named: id, state: !now ? 'gone' : now.id === id ? 'present' : 'moved', now };
}
