import * as z from 'zod';
import { defineOperation } from '../../operation.ts';
import { answerFields, answerOrMiss, answerSchema, counted, textField } from '../answer.ts';

const entrySchema = z.object({
  /** A folder that holds only one folder gives way to it, so this may lie several levels down. */
  path: z.string(),
  /** Only a folder has it. It counts at any depth. */
  file_count: z.number().optional(),
  line_count: z.number(),
  /** Why a file is not in the graph. */
  skipped: z.string().optional(),
});

export type FolderEntry = z.output<typeof entrySchema>;

export const listFiles = defineOperation({
  name: 'list_files',
  description: 'What is directly in a folder, with sizes: folders first, then files, skipped ones too.',
  input: z.strictObject({ path: textField('Default the root').optional(), ...answerFields }),
  scope: 'read',
  toolset: 'graph',
  service: 'query',
  isForPrograms: true,
  cli: { command: 'files', positionals: ['path'] },
  ...answerOrMiss(answerSchema.extend({ path: z.string(), entries: z.array(entrySchema) }), ({ entries }) =>
    entries.map(({ path, file_count, line_count, skipped }) =>
      file_count
        ? `${path}/ (${counted(file_count, 'file')})`
        : `${path} (${skipped ? `skipped: ${skipped}` : counted(line_count, 'line')})`,
    ),
  ),
});
