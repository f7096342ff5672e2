import * as z from 'zod';
import { bundleRowSchema } from '../../bundles.ts';
import { defineOperation } from '../../operation.ts';
import { headerSchema, repoField } from '../answer.ts';

export const exportBundle = defineOperation({
  name: 'export_bundle',
  description:
    'Gives the rows that `codeatlas bundle export` packs into a file. Repeat with `next_cursor` until a page has none.',
  input: z.strictObject({
    source: z.boolean().optional().describe('Include the text of the files, with signatures and docs'),
    records: z.boolean().optional().describe('Include notes, decisions and saved features'),
    cursor: z.string().max(100).optional().describe('The `next_cursor` of the page before'),
    repo: repoField,
    budget: z.int().min(1000).max(100_000_000).optional().describe('Bytes in one page'),
  }),
  output: z.object({ repository: headerSchema, rows: z.array(bundleRowSchema), next_cursor: z.string().optional() }),
  scope: 'read',
  isForPrograms: true,
  toolset: 'admin',
  service: 'query',
  cli: { command: 'bundle rows', positionals: [] },
  render: ({ rows }) => rows.map((row) => JSON.stringify(row)).join('\n'),
});
