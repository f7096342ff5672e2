import * as z from 'zod';
import { ACTOR_KINDS } from '../../operation.ts';
import { PIN_STATES, PIN_TYPES } from '../../pins.ts';
import { rangeLabel, shortName } from '../answer.ts';
import { actorLabel } from './active-annotations.ts';

/** Where an invisible character is part of ordinary writing. One at a time, it has no room for a message. */
const IN_WRITING = [
  // Joiners and direction marks, as in Persian, Hindi and Hebrew.
  String.raw`(?<=[\p{L}\p{M}])(?<![\p{sc=Latin}\p{DI}])[\u200C-\u200F\u061C]`,
  String.raw`(?<=\p{ExtPict}|\p{EMod})[\uFE0E\uFE0F\u200D]|(?<=\p{ExtPict}\uFE0F)\u200D|\uFE0F\u20E3`,
].join('|');

/** Control characters, and those that reorder text or that a person cannot see. */
export const DECEIVING = new RegExp(String.raw`[^\P{Cc}\n\t]|(?=[\p{DI}\uFFF9-\uFFFB])(?!${IN_WRITING})[^]`, 'u');

export const provenanceSchema = z.object({
  kind: z.enum(ACTOR_KINDS),
  name: z.string(),
  at: z.string(),
  revision: z.string().optional(),
});

/** What has no lines has 0 for both. */
const placeSchema = z.object({
  id: z.string(),
  type: z.enum(PIN_TYPES),
  name: z.string(),
  path: z.string(),
  start: z.number(),
  end: z.number(),
});

/** Code that a record names: `named` as it was then, and `now` as it is in this checkout. */
export const codeSchema = z.object({
  named: z.string(),
  state: z.enum([...PIN_STATES, 'planned', 'ambiguous']),
  now: placeSchema.optional(),
  /** Its text was edited since. */
  changed: z.boolean().optional(),
});

export type CodeView = z.output<typeof codeSchema>;
export type ProvenanceView = z.output<typeof provenanceSchema>;

/** Text that people and agents are to read alike. */
export function proseField(description: string, limit: number): z.ZodString {
  return z
    .string()
    .overwrite((text) => text.replace(/\r\n?/g, '\n'))
    .trim()
    .min(1)
    .max(limit)
    .refine((text) => !DECEIVING.test(text), 'must not hold control characters, or ones that hide or reorder text')
    .describe(description);
}

export function lineField(description: string, limit: number): z.ZodString {
  return proseField(description, limit)
    .overwrite((text) => text.replace(/\s+/g, ' '))
    .describe(description);
}

export function idField(description: string): z.ZodString {
  return z.string().trim().min(1).max(100).describe(description);
}

export function provenanceLabel(provenance: ProvenanceView): string {
  return `${actorLabel(provenance)}, on ${provenance.at.slice(0, 10)}`;
}

export function codeLabel({ named, state, now, changed }: CodeView): string {
  const remark = {
    present: '',
    moved: `was ${named}`,
    gone: 'GONE',
    unknown: 'its file could not be read whole',
    planned: 'does not exist yet',
    ambiguous: 'several have this name',
  }[state];
  return withRemarks(now ? placeLabel(now) : named, [remark, changed && 'edited since']);
}

export function withRemarks(text: string, remarks: (string | false | undefined)[]): string {
  const said = remarks.filter(Boolean);
  return said.length > 0 ? `${text} (${said.join('; ')})` : text;
}

/** No line of a user's text can pass for one of the answer's own. */
export function quoted(text: string): string {
  return text.replace(/^/gm, '  | ');
}

function placeLabel(place: z.output<typeof placeSchema>): string {
  if (place.type === 'Directory') return `${place.id}/`;
  if (place.type === 'Package') return place.name;
  return place.id.includes('::') ? `${place.path}:${rangeLabel(place)} ${shortName(place.id)}` : place.id;
}
