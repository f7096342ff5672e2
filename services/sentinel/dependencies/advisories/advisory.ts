import * as z from 'zod';
import type { AdvisorySeverity, Ecosystem, GapKind } from '../../../../contracts/dependencies.ts';

const text = z.string().optional();
/** Go writes an empty list as `null`. */
const list = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
/** Each database fills these as it likes. */
const extra = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodCatch<z.ZodOptional<z.ZodObject<Shape>>> =>
  z.object(shape).optional().catch(undefined);
const scores = list(z.object({ type: z.string(), score: z.string() }));

/** The parts of the OSV format that an audit reads. */
export const advisorySchema = z.object({
  id: z.string(),
  modified: text,
  withdrawn: z.string().nullish(),
  aliases: list(z.string()),
  summary: text,
  details: text,
  severity: scores,
  database_specific: extra({ severity: text }),
  affected: list(
    z.object({
      package: z.object({ ecosystem: z.string(), name: z.string() }).optional(),
      severity: scores,
      versions: list(z.string()),
      ranges: list(
        z.object({
          type: z.string(),
          events: list(z.object({ introduced: text, fixed: text, last_affected: text, limit: text })),
        }),
      ),
      database_specific: extra({ informational: z.string().nullish(), last_known_affected_version_range: text }),
      ecosystem_specific: extra({ imports: list(z.object({ path: z.string() })) }),
    }),
  ),
});

export type Advisory = z.output<typeof advisorySchema>;
export type Affected = Advisory['affected'][number];

export interface Query {
  ecosystem: Ecosystem;
  name: string;
  version: string;
}

/** What a source knows of one version. With a `problem`, there may be more than `advisories`. */
export interface Lookup {
  advisories: Advisory[];
  problem?: { kind: GapKind; reason: string };
}

/** The advisories that are aliases of each other, as they bear on one version. */
export interface Vulnerability {
  id: string;
  aliases: string[];
  summary: string;
  severity: AdvisorySeverity;
  cvss?: { score: number; vector: string };
  fixed?: string;
  lastAffected?: string;
  /** The packages of a Go module that are affected. */
  importPaths?: string[];
}
