import * as z from 'zod';
import { ANCHOR_KINDS } from '../../marks.ts';

/** What answers show of a node's marks. */
export const marksFields = {
  anchors: z
    .array(z.object({ kind: z.enum(ANCHOR_KINDS), text: z.string(), line: z.number(), notes: z.string().optional() }))
    .optional(),
  /** The advice, which may be empty. */
  deprecated: z.string().optional(),
};

export type MarksView = z.output<z.ZodObject<typeof marksFields>>;

/** `[deprecated: Use pay.] [feature Checkout, line 3: Takes the money.]`, or nothing without marks. */
export function marksLabel({ anchors = [], deprecated }: MarksView): string | undefined {
  const labels = anchors.map(
    ({ kind, text, line, notes }) => `[${kind} ${text}, line ${line}${notes ? `: ${notes}` : ''}]`,
  );
  if (deprecated !== undefined) labels.unshift(`[deprecated${deprecated && `: ${deprecated}`}]`);
  return labels.join(' ') || undefined;
}
