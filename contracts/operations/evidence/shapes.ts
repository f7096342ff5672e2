import * as z from 'zod';
import { VERDICTS } from '../../alignment.ts';

const ASPECTS = [
  'intent_approved',
  'built',
  'tests_present',
  'tests_passing',
  'matches_intent',
  'open_contradictions',
  'stale_evidence',
] as const;

export const placeSchema = z.object({ path: z.string(), line: z.number() });

/** A feature, or what a decision asks for that no feature holds. That has no files, and its decision's id. */
export const subjectSchema = z.object({ id: z.string(), name: z.string() });

const expectationSchema = placeSchema.partial().extend({
  source: z.enum(['decision', 'anchor', 'saved']),
  decision: z.string().optional(),
  text: z.string(),
  /** `missing` is not built yet. `broken` is contradicted by the code. `prose` has nothing that code could check. */
  outcome: z.enum(['holds', 'missing', 'broken', 'not_checked', 'prose']),
  /** It is missing or broken because code is not there. */
  is_absent: z.boolean().optional(),
  reason: z.string().optional(),
});

const gapSchema = placeSchema.partial().extend({
  kind: z.enum([
    'broken_intent',
    'broken_rule',
    'not_built',
    'stub',
    'failing_test',
    'contradiction',
    'no_intent',
    'unchecked',
    'untested',
    'no_evidence',
    'stale_evidence',
  ]),
  /** The best verdict that the feature can have while this is open. */
  allows: z.enum(VERDICTS).exclude(['aligned']),
  text: z.string(),
});

const rowSchema = z.object({
  aspect: z.enum(ASPECTS),
  answer: z.enum(['yes', 'partly', 'no', 'not_checked']),
  reason: z.string(),
});

/** What code makes of the evidence. */
export const reviewSchema = z.object({
  feature: subjectSchema,
  verdict: z.enum(VERDICTS),
  headline: z.string(),
  /** Decisions first, and then anchors. */
  expected: z.array(expectationSchema),
  /** The gravest first. */
  gaps: z.array(gapSchema),
  fidelity: z.array(rowSchema),
});

export type Place = z.output<typeof placeSchema>;
export type Expectation = z.output<typeof expectationSchema>;
export type Gap = z.output<typeof gapSchema>;
export type Row = z.output<typeof rowSchema>;
export type Review = z.output<typeof reviewSchema>;

/** `path:line text`, or the text alone for what is in no file. */
export function placed({ path, line }: Partial<Place>, text: string): string {
  return path ? `${path}:${line ?? 1} ${text}` : text;
}

/** `2 drift, 1 aligned`, without those of which there are none. */
export function tallyLabel(counts: Record<string, number>): string {
  return Object.entries(counts)
    .flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : []))
    .join(', ');
}
