import * as z from 'zod';
import { LONGEST_PATH } from '../limits.ts';
import { EDGE_TYPES, EVIDENCE } from '../graph.ts';
import { defineOperation } from '../operation.ts';
import { headerSchema, nodeSchema, repoField } from './answer.ts';

const rowSchema = z.discriminatedUnion('kind', [
  nodeSchema.omit({ signature: true, summary: true }).extend({ kind: z.literal('node') }),
  z.object({
    kind: z.literal('edge'),
    type: z.enum(EDGE_TYPES),
    from: z.string(),
    to: z.string(),
    lines: z.array(z.number()),
    evidence: z.enum(EVIDENCE),
  }),
]);

export type ExportRow = z.output<typeof rowSchema>;

export const exportGraph = defineOperation({
  name: 'export_graph',
  description: 'Export every node and edge as JSON Lines. Repeat with `next_cursor` until a page has none.',
  input: z.strictObject({
    format: z.enum(['jsonl']).optional().describe('One JSON object a line'),
    cursor: z.string().max(LONGEST_PATH).optional().describe('The `next_cursor` of the page before'),
    repo: repoField,
    budget: z.int().min(1000).max(100_000_000).optional().describe('Bytes in one page'),
  }),
  output: z.object({ repository: headerSchema, rows: z.array(rowSchema), next_cursor: z.string().optional() }),
  scope: 'read',
  toolset: 'admin',
  service: 'query',
  cli: { command: 'export', positionals: [] },
  render: ({ rows }) => rows.map((row) => JSON.stringify(row)).join('\n'),
});
