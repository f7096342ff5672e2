import * as z from 'zod';
import { packageNameOfId } from '../graph.ts';
import { defineOperation } from '../operation.ts';
import {
  answerFields,
  answerOrMiss,
  answerSchema,
  blindSpotLines,
  blindSpotsSchema,
  counted,
  nodeSchema,
  rangeLabel,
  section,
  shortName,
  textField,
} from './answer.ts';
import { marksFields, marksLabel } from './marks/view.ts';

/** What a model wrote, which may be wrong. `summary` is always the code's own. */
const modelSummary = z.object({ text: z.string(), model: z.string() }).optional();

const fileSchema = answerSchema.extend({
  file: z.object({
    path: z.string(),
    language: z.string(),
    line_count: z.number(),
    summary: z.string().optional(),
    model_summary: modelSummary,
    ...marksFields,
    symbol_count: z.number(),
    /** A large file's outline leaves out the fields of its type aliases and object literals. */
    unlisted_fields: z.number(),
    import_count: z.number(),
    importer_count: z.number(),
    /** Files that use it without an import, as those of its own package may. */
    other_user_count: z.number(),
  }),
  /** `to` is absent when the import could not be resolved. */
  imports: z.array(z.object({ line: z.number(), specifier: z.string(), to: z.string().optional() })),
  symbols: z.array(
    nodeSchema.extend({
      depth: z.number(),
      exported: z.boolean().optional(),
      ...marksFields,
      model_summary: modelSummary,
    }),
  ),
  blind_spots: blindSpotsSchema.optional(),
});

const folderSchema = answerSchema.extend({
  folder: z.object({
    path: z.string(),
    file_count: z.number(),
    line_count: z.number(),
    languages: z.array(z.string()),
  }),
  /** In tree order. A folder has `file_count`. */
  entries: z.array(
    z.object({
      path: z.string(),
      depth: z.number(),
      file_count: z.number().optional(),
      line_count: z.number().optional(),
      skipped: z.boolean().optional(),
      summary: z.string().optional(),
      model_summary: modelSummary,
    }),
  ),
});

export type FileSummary = z.output<typeof fileSchema>;
export type FolderSummary = z.output<typeof folderSchema>;

export const getFileSummary = defineOperation({
  name: 'get_file_summary',
  description: "A file's summary, symbols and imports, or a folder's tree.",
  input: z.strictObject({ path: textField('File or folder; . is the root'), ...answerFields }),
  scope: 'read',
  toolset: 'core',
  service: 'query',
  cli: { command: 'outline', positionals: ['path'] },
  ...answerOrMiss(z.union([fileSchema, folderSchema]), (answer) =>
    'file' in answer ? fileLines(answer) : folderLines(answer),
  ),
});

function fileLines({ file, imports, symbols, blind_spots }: FileSummary): (string | undefined)[] {
  const facts = [
    file.language,
    counted(file.line_count, 'line'),
    counted(file.symbol_count, 'symbol'),
    counted(file.import_count, 'import'),
    `imported by ${counted(file.importer_count, 'file')}`,
    ...(file.other_user_count > 0 ? [`used by ${counted(file.other_user_count, 'file')} without an import`] : []),
  ];
  return [
    `${file.path}: ${facts.join(', ')}`,
    file.summary,
    marksLabel(file),
    file.model_summary && `[model ${file.model_summary.model}] ${file.model_summary.text}`,
    ...section(
      file.unlisted_fields > 0
        ? `Symbols, without ${counted(file.unlisted_fields, 'field')} of types and objects`
        : 'Symbols',
      symbols.map(symbolLine),
    ),
    ...section(
      'Imports',
      imports.map(({ line, specifier, to }) => `${line} ${specifier} ${importTarget(to)}`),
    ),
    ...blindSpotLines(blind_spots),
  ];
}

function symbolLine(symbol: FileSummary['symbols'][number], index: number): string {
  const { name, signature, depth, type } = symbol;
  // A page that starts inside a class must say which.
  const label = index === 0 && depth > 0 ? shortName(symbol.id) : name;
  const marks = marksLabel(symbol);
  const declaration = signature?.includes(label) ? signature : [type, label, signature].filter(Boolean).join(' ');
  return `${'  '.repeat(depth)}${rangeLabel(symbol)} ${declaration}${remark(symbol)}${marks ? ` ${marks}` : ''}`;
}

function remark({ summary, model_summary }: { summary?: string; model_summary?: { text: string } }): string {
  return summary ? ` -- ${summary}` : model_summary ? ` -- [model] ${model_summary.text}` : '';
}

function importTarget(to: string | undefined): string {
  if (to === undefined) return '(unresolved)';
  return packageNameOfId(to) ? '(outside)' : `-> ${to}`;
}

function folderLines({ folder, entries }: FolderSummary): string[] {
  return [
    `${folder.path}/: ${counted(folder.file_count, 'file')}, ${counted(folder.line_count, 'line')} (${folder.languages.join(', ')})`,
    ...entries.map(({ path, depth, file_count, line_count = 0, skipped, ...entry }, index) => {
      const name = index === 0 && depth > 0 ? path : path.slice(path.lastIndexOf('/') + 1);
      const size = file_count
        ? `/ (${counted(file_count, 'file')})`
        : ` (${skipped ? 'skipped' : counted(line_count, 'line')})`;
      return `${'  '.repeat(depth)}${name}${size}${remark(entry)}`;
    }),
  ];
}
