import * as z from 'zod';
import { defineOperation } from '../../operation.ts';
import { counted, renderLines } from '../answer.ts';
import { importBundle, UNFINISHED_ANSWERS } from '../bundles/import-bundle.ts';

const LISTED = 20;

const reportSchema = z.object({
  /** `checked` changed nothing, and tells what a restore would do. */
  outcome: z.enum(['checked', 'restored']),
  created_at: z.string(),
  /** What became of the backup's records. `known` ones were here already, as they are or in a later state. */
  records: z.object({ added: z.number(), merged: z.number(), known: z.number() }),
  /** The repositories whose records went to another one. */
  moved: z.array(z.object({ from: z.string(), to: z.string() })),
  /** Those that are not indexed here. Their records are kept. */
  waiting: z.array(z.string()),
  /** Where the two sides disagree, and what was done about it. */
  conflicts: z.array(z.string()),
  /** What was removed here since the backup was made, and stays so. */
  stay_removed: z.array(z.string()),
  /** How many records were not asked for. */
  left_out: z.object({ access: z.number(), remotes: z.number() }),
});
export type RestoreReport = z.output<typeof reportSchema>;

export const importBackup = defineOperation({
  name: 'import_backup',
  description:
    'Takes one piece of the file that `codeatlas backup restore` sends. With the last piece, the whole is verified and restored. Only the operator may ask.',
  input: importBundle.input.pick({ data: true, upload: true, more: true, running: true }).extend({
    map: z
      .array(z.string().max(5000))
      .max(10_000)
      .optional()
      .describe('Each is OLD=NEW: the records of OLD in the backup go to the repository NEW here'),
    access: z.boolean().optional().describe('Also restore people, teams, deny rules and tokens'),
    remotes: z.boolean().optional().describe("Also add the backup's remotes"),
    removed: z.boolean().optional().describe('Also bring back what was removed here since the backup'),
    check: z.boolean().optional().describe('Only verify it, and tell what a restore would do'),
  }),
  output: z.union([reportSchema, ...UNFINISHED_ANSWERS]),
  scope: 'admin',
  isForPeople: true,
  isForPrograms: true,
  toolset: 'admin',
  service: 'ingest',
  cli: { command: 'backup send', positionals: [] },
  render: (output) =>
    'upload' in output
      ? `Upload ${output.upload} has ${counted(output.pieces, 'piece')}.`
      : 'running' in output
        ? `Restore ${output.running} is running.`
        : renderLines(reportLines(output)),
});

function reportLines(report: RestoreReport): (string | false)[] {
  const { outcome, created_at, records, moved, waiting, conflicts, stay_removed, left_out } = report;
  const counts = `${counted(records.added, 'record')} added, ${records.merged} merged, ${records.known} already here`;
  return [
    outcome === 'checked'
      ? `The backup of ${created_at} is sound. Nothing was changed; a restore would give ${counts}.`
      : `Restored the backup of ${created_at}: ${counts}.`,
    ...few(moved.map(({ from, to }) => `The records of ${from} go to ${to}.`)),
    waiting.length > 0 &&
      `Not recognised here: ${few(waiting).join(', ')}. Their records are kept. Index them and restore again, with --map OLD=NEW for one that is indexed already.`,
    conflicts.length > 0 && `${counted(conflicts.length, 'conflict')}:`,
    ...few(conflicts).map((conflict) => `  ${conflict}`),
    stay_removed.length > 0 &&
      `Removed here since, and left out: ${few(stay_removed).join(', ')}; --removed brings them back.`,
    left_out.access > 0 &&
      `Left out: ${counted(left_out.access, 'record')} of people, teams, deny rules and tokens; --access takes them.`,
    left_out.remotes > 0 && `Left out: ${counted(left_out.remotes, 'remote')}; --remotes adds them.`,
  ];
}

function few(items: string[]): string[] {
  const rest = items.length - LISTED;
  return rest > 0 ? [...items.slice(0, LISTED), `${rest} more, which --json lists`] : items;
}
