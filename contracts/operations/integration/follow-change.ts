import * as z from 'zod';
import { KEY_TYPES } from '../../graph.ts';
import { defineOperation } from '../../operation.ts';
import { counted, renderLines, repoField } from '../answer.ts';
import { downstreamSchema, getImpact } from '../get-impact.ts';
import { chainSchema, crossingLine, crossingSchema, touchedSchema } from '../impact-keys.ts';
import { spanLines, spanSchema } from '../organisation/span.ts';
import { owningTeamsLines, owningTeamsSchema } from '../owning-teams.ts';
import { viaSchema } from '../uses.ts';

const MOST_NAMES = 50_000;

const names = z.array(z.string()).max(MOST_NAMES);
const keySchema = z.strictObject({ type: z.enum(KEY_TYPES).exclude(['Export']), name: z.string() });

/** Names, paths and line numbers. It has no field for source. */
const edgeSchema = z.strictObject({
  /** What the change touches. */
  keys: z.array(touchedSchema).max(MOST_NAMES),
  exports: z
    .array(
      z.strictObject({
        name: z.string(),
        target: z.string(),
        line: z.number(),
        via: viaSchema.optional(),
        isGone: z.literal(true).optional(),
        isInferred: z.literal(true).optional(),
        publisher: z.strictObject({ path: z.string(), doubt: z.string().optional() }),
      }),
    )
    .max(MOST_NAMES),
  /** The key that was asked about. */
  named: keySchema.optional(),
  /** With these, the platform's copy tells what the working tree has stopped offering. */
  former: z.strictObject({
    /** All that the working tree provides. */
    provided: z.array(keySchema).max(MOST_NAMES),
    /** The names in demand that lead nowhere in it. */
    lost: names,
    /** The ids of what changed or was removed. */
    symbols: names,
    /** Of a diff: its files, and the commit that is checked out. */
    paths: names.optional(),
    revision: z.string().optional(),
  }),
});

const outputSchema = z.object({
  span: spanSchema,
  /** The export names of `packages` that some repository uses. Only without `edge`. */
  demand: z.array(z.string()),
  crossings: z.array(crossingSchema),
  downstream: z.array(downstreamSchema),
  chains: z.array(chainSchema),
  owners: owningTeamsSchema,
  notes: z.array(z.string()),
  /** No repository knows the named key. */
  is_unknown: z.boolean(),
});

export type Edge = z.output<typeof edgeSchema>;
export type Followed = z.output<typeof outputSchema>;

export const followChange = defineOperation({
  name: 'follow_change',
  description:
    "Follows a change from the edge of a working tree into the platform's other repositories. " +
    '`--remote` calls it, first to learn which exports are in demand, and then with the edge.',
  input: z.strictObject({
    repo: repoField.describe("The platform's copy of the working tree, if it has one"),
    packages: z.array(z.string()).max(5000).default([]).describe('What the working tree publishes, such as npm:vite'),
    edge: edgeSchema.optional().describe('The keys and exports that the change touches'),
    ...getImpact.input.pick({ depth: true, profile: true, project: true }).shape,
  }),
  output: outputSchema,
  scope: 'read',
  toolset: 'org',
  service: 'query',
  isForPrograms: true,
  cli: { command: 'follow-change', positionals: [] },
  render: ({ span, demand, crossings, owners, notes }) =>
    renderLines([
      ...spanLines(span),
      `${counted(demand.length, 'export')} in demand, ${counted(crossings.length, 'consumer')}`,
      ...owningTeamsLines(owners),
      ...notes,
      ...demand,
      ...crossings.map(crossingLine),
    ]),
});
