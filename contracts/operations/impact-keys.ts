import * as z from 'zod';
import { KEY_TYPES, type KeyType } from '../graph.ts';
import { shortName } from './answer.ts';
import { evidenceSchema } from './uses.ts';

export const PROFILES = ['all', 'code_only', 'config_only', 'sql_only', 'config_to_sql'] as const;
export type Profile = (typeof PROFILES)[number];

const KEY_NOUNS: Record<KeyType, string> = {
  Export: 'export',
  Endpoint: 'endpoint',
  Topic: 'topic',
  ConfigKey: 'config key',
  Table: 'table',
};

const placeSchema = z.object({ id: z.string(), path: z.string(), line: z.number() });

const useSchema = placeSchema.extend({
  /** What the code does with the key: `serves`, `publishes`, `writes` and so on. */
  verb: z.string(),
  /** The id of the function that is registered there. */
  handler: z.string().optional(),
});

/** A key that changed or affected code provides or consumes. A list of these is all that other repositories need. */
export const touchedSchema = useSchema.extend({
  type: z.enum(KEY_TYPES),
  name: z.string(),
  role: z.enum(['provides', 'consumes']),
  /** 0 for what changed itself. */
  distance: z.number(),
  evidence: evidenceSchema,
});

const endSchema = useSchema.extend({ repository: z.string() });

/** One step of an impact through a key, into another repository or another part of the same one. */
export const crossingSchema = z.object({
  type: z.enum(KEY_TYPES),
  name: z.string(),
  /** The end that is affected already. */
  from: endSchema,
  to: endSchema,
  /** 1 for a key that the change touches, 2 for one that the code behind such a key touches. */
  hop: z.number(),
  /** Otherwise it is heuristic, and not followed. */
  certain: z.boolean(),
  reason: z.string(),
});

export const chainSchema = z.object({
  repository: z.string(),
  key: z.string(),
  /** From the code that reads the key to the line that uses the table. */
  steps: z.array(placeSchema),
  verb: z.string(),
  table: z.string(),
  /** False where the key's reader and the table's user only have a caller in common. */
  certain: z.boolean(),
});

export type Touched = z.output<typeof touchedSchema>;
export type Crossing = z.output<typeof crossingSchema>;
export type Chain = z.output<typeof chainSchema>;

export function keyLabel({ type, name }: { type: KeyType; name: string }): string {
  return `${KEY_NOUNS[type]} ${name}`;
}

export function placeLabel({ id, path, line }: z.output<typeof placeSchema>): string {
  return `${path}:${line}${id === path ? '' : ` ${shortName(id)}`}`;
}

export function touchedLine(touched: Touched): string {
  return `${useLabel(touched)} ${keyLabel(touched)}`;
}

export function crossingLine(crossing: Crossing): string {
  const { from, to, certain, reason } = crossing;
  // An export has its symbol's name already.
  const origin = `${from.repository} ${useLabel(crossing.type === 'Export' ? { ...from, id: from.path } : from)}`;
  return `${to.repository} ${useLabel(to)} ${keyLabel(crossing)}, which ${origin}${certain ? '' : ` (${reason})`}`;
}

export function chainLine({ repository, key, steps, verb, table }: Chain, home: string): string {
  const prefix = repository === home ? '' : `${repository} `;
  return `${key} -> ${prefix}${steps.map(placeLabel).join(' -> ')} ${verb} table ${table}`;
}

function useLabel(use: z.output<typeof useSchema>): string {
  return `${placeLabel(use)}${use.handler ? ` (handler ${shortName(use.handler)})` : ''} ${use.verb}`;
}
