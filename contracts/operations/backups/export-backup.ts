import * as z from 'zod';
import { BULKY_PARTS } from '../../backups.ts';
import { defineOperation } from '../../operation.ts';
import { counted } from '../answer.ts';

const madeSchema = z.object({
  /** How many records it holds, by kind. */
  holds: z.record(z.string(), z.number()),
  /** The records that could not be read, and that it lacks. */
  damaged: z.array(z.string()),
  /** The file, or its first piece, as base64. */
  data: z.string(),
  /** With it, `pieces` more follow. */
  download: z.string().optional(),
  pieces: z.number().optional(),
});
export type MadeBackup = z.output<typeof madeSchema>;

export const exportBackup = defineOperation({
  name: 'export_backup',
  description: 'Gives the file that `codeatlas backup create` writes: all records. Only the operator may ask.',
  input: z.strictObject({
    without: z.array(z.enum(BULKY_PARTS)).optional().describe('Leave these out'),
    running: z.uuid().optional().describe('Wait for the backup that answered with this id'),
    download: z.uuid().optional().describe('Give a further piece of the backup that answered with this id'),
    piece: z.int().min(1).optional().describe('Which one, from 1. Reading the last deletes them all'),
  }),
  output: z.union([madeSchema, z.object({ data: z.string() }), z.object({ running: z.string() })]),
  scope: 'admin',
  isForPeople: true,
  isForPrograms: true,
  changesNothing: true,
  toolset: 'admin',
  service: 'ingest',
  cli: { command: 'backup fetch', positionals: [] },
  render: (output) =>
    'running' in output
      ? `Backup ${output.running} is running.`
      : 'holds' in output
        ? `A backup of ${holdingsLabel(output.holds)}. --json gives its bytes, and \`codeatlas backup create\` saves them.`
        : output.data,
});

export function holdingsLabel(holds: Record<string, number>): string {
  const total = Object.values(holds).reduce((sum, count) => sum + count, 0);
  return `${counted(total, 'record')} of ${counted(Object.keys(holds).length, 'kind')}`;
}
