import * as z from 'zod';
import { counted, rangeLabel } from '../answer.ts';

export const LENSES = ['schoolchild', 'technician', 'student', 'specialist', 'tldr', 'bullets'] as const;
export type Lens = (typeof LENSES)[number];

/** What became of the model's part in an answer. The rest of the answer stands in every state. */
export const modelUseSchema = z.object({
  /** `pending`: it is still at work, and the same call again collects its reply. */
  state: z.enum(['used', 'not_asked', 'pending', 'failed']),
  name: z.string().optional(),
  /** This caller had the same reply before, so nothing was sent. */
  cached: z.literal(true).optional(),
  /** Why it is not `used`, as a sentence. */
  reason: z.string().optional(),
  /** The kind of failure, such as `timeout` or `malformed`. */
  fault: z.string().optional(),
});

export const citationSchema = z.object({ id: z.string(), path: z.string(), start: z.number(), end: z.number() });

/** A model's statements. Each cites code that the model was shown, which does not prove it true. */
export const writtenSchema = z.object({
  source: z.literal('model'),
  claims: z.array(z.object({ text: z.string(), citations: z.array(citationSchema).min(1) })),
  /** How many more it made that cited nothing real, or named what their citations do not hold. */
  withheld: z.number(),
});

export type ModelUse = z.output<typeof modelUseSchema>;
export type Citation = z.output<typeof citationSchema>;
export type Written = z.output<typeof writtenSchema>;

export function modelUseLine({ state, reason, fault }: ModelUse): string | false {
  return state !== 'used' && (state === 'failed' ? `The model failed (${fault}): ${reason}` : reason!);
}

export function writtenLines(title: string, written: Written | undefined, { name }: ModelUse): string[] {
  if (!written) return [];
  const { claims, withheld } = written;
  return [
    `\n${title}, written by a model (${name}). Its citations are checked, and its reasoning is not:`,
    ...claims.map(
      ({ text, citations }) => `- ${text} [${citations.map((each) => `${each.path}:${rangeLabel(each)}`).join(', ')}]`,
    ),
    ...(withheld > 0 ? [`Withheld for want of evidence: ${counted(withheld, 'more claim')}.`] : []),
  ];
}

export function unknownWordsLine(words: readonly string[]): string | false {
  return words.length > 0 && `Words that the searched code does not have: ${words.join(', ')}.`;
}
