import * as z from 'zod';
import { ACTOR_KINDS, type Actor } from '../../operation.ts';

/** The active annotations on what an answer is about. Only the first few are shown, each cut to a line. */
export const activeAnnotationsSchema = z.object({
  total: z.number(),
  shown: z.array(
    z.object({
      id: z.string(),
      type: z.string(),
      /** Where it is now, in words. */
      place: z.string(),
      author: z.object({ kind: z.enum(ACTOR_KINDS), name: z.string() }),
      text: z.string(),
    }),
  ),
});

export type ActiveAnnotations = z.output<typeof activeAnnotationsSchema>;

export function activeAnnotationLines(active: ActiveAnnotations | undefined): string[] {
  if (!active) return [];
  const { total, shown } = active;
  const rest = total > shown.length ? ` (${shown.length} of ${total}; list_annotations has all)` : '';
  return [
    `\nAnnotations${rest}:`,
    ...shown.map(({ id, type, place, author, text }) => `${id} ${place} [${type} by ${actorLabel(author)}] ${text}`),
  ];
}

export function actorLabel({ kind, name }: Actor): string {
  return `${kind === 'person' ? 'a person' : 'an agent'}, ${name}`;
}
