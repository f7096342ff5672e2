import * as z from 'zod';
import { PIECE_BYTES } from '../../bundles.ts';
import { defineOperation } from '../../operation.ts';
import { counted, renderLines, revisionLabel } from '../answer.ts';

const reportSchema = z.object({
  /** `checked` changed nothing, and `adopted` gave summaries to a repository without touching its graph. */
  outcome: z.enum(['checked', 'imported', 'replaced', 'adopted']),
  name: z.string(),
  revision: z.string().optional(),
  branch: z.string().optional(),
  has_source: z.boolean(),
  /** What the bundle holds. */
  holds: z.object({
    files: z.number(),
    symbols: z.number(),
    edges: z.number(),
    summaries: z.number(),
    records: z.number(),
  }),
  /** How many of its files the repository has with the same text. */
  matching_files: z.number().optional(),
  /** What was stored. */
  taken: z.object({ summaries: z.number(), notes: z.number(), decisions: z.number(), groups: z.number() }),
  asked_for_records: z.boolean(),
});
export type ImportReport = z.output<typeof reportSchema>;

const name = (description: string): z.ZodOptional<z.ZodString> =>
  z.string().min(1).max(4096).optional().describe(description);

/** While further pieces are to come, and while the work goes on. */
export const UNFINISHED_ANSWERS = [
  z.object({ upload: z.string(), pieces: z.number() }),
  z.object({ running: z.string() }),
] as const;

export const importBundle = defineOperation({
  name: 'import_bundle',
  description:
    'Takes one piece of the file that `codeatlas bundle import` sends. With the last piece, the whole is verified and imported.',
  input: z.strictObject({
    data: z
      .base64()
      .max((PIECE_BYTES / 3) * 4)
      .optional()
      .describe(`The next ${PIECE_BYTES} bytes or fewer, as base64`),
    upload: z.uuid().optional().describe('From the answer to the piece before'),
    more: z.boolean().optional().describe('Further pieces follow'),
    running: z.uuid().optional().describe('Instead of a piece: wait for the import that answered with this id'),
    name: name('What to call the graph. By default, what its exporter called it'),
    replace: z.boolean().optional().describe('Replace a graph of that name that was imported before'),
    into: name('Give its summaries to this indexed repository, and import no graph'),
    records: z.boolean().optional().describe('Also take its notes, decisions and saved features'),
    check: z.boolean().optional().describe('Only verify it'),
  }),
  output: z.union([reportSchema, ...UNFINISHED_ANSWERS]),
  scope: 'admin',
  isForPrograms: true,
  toolset: 'admin',
  service: 'ingest',
  cli: { command: 'bundle send', positionals: [] },
  render: (output) =>
    'upload' in output
      ? `Upload ${output.upload} has ${counted(output.pieces, 'piece')}.`
      : 'running' in output
        ? `Import ${output.running} is running.`
        : renderLines(reportLines(output)),
});

export function holdingsLabel({ files, symbols, edges, summaries, records }: ImportReport['holds']): string {
  const graph = `${counted(files, 'file')}, ${counted(symbols, 'symbol')}, ${counted(edges, 'edge')}`;
  return `${graph}, ${counted(summaries, 'summary', 'summaries')}, ${counted(records, 'record')}`;
}

function reportLines(report: ImportReport): (string | false)[] {
  const { outcome, name, holds, taken, has_source, matching_files, asked_for_records } = report;
  const bundle = `${name} ${revisionLabel(report)}`;
  const contents = `${holdingsLabel(holds)}, ${has_source ? 'with' : 'without'} source`;
  if (outcome === 'checked') return [`The bundle of ${bundle} is sound: ${contents}. Nothing was imported.`];
  const summaries = counted(taken.summaries, 'summary', 'summaries');
  return [
    outcome === 'adopted'
      ? `${name} took ${summaries} of ${holds.summaries}. It has ${matching_files} of the bundle's ${counted(holds.files, 'file')} with the same text. Its graph was not touched.`
      : `${outcome === 'replaced' ? 'Replaced' : 'Imported'} ${bundle}: ${contents}.`,
    asked_for_records &&
      `Took ${counted(taken.notes, 'note')}, ${counted(taken.groups, 'saved group')} and ${counted(taken.decisions, 'decision')}. Imported decisions are proposals until a person here approves them.`,
    !asked_for_records && holds.records > 0 && 'Its records were left out; --records takes them.',
    outcome !== 'adopted' && `Ask it with --repo ${name}. It is a snapshot, which nothing updates.`,
  ];
}
