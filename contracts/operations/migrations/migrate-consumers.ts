import * as z from 'zod';
import { LONGEST_PATH } from '../../limits.ts';
import { defineOperation } from '../../operation.ts';
import { answerFields, counted, pageLine, renderLines, textField } from '../answer.ts';
import { consumersMissSchema, missLines, subjectLabel, subjectSchema } from '../organisation/find-consumers.ts';
import { projectField, renderSpanAnswer, spanAnswerSchema, spanLines } from '../organisation/span.ts';

const migrationSchema = z.object({
  repository: z.string(),
  files: z.number(),
  edits: z.number(),
  /** For `git apply`. It is whole or absent. */
  patch: z.string().optional(),
  patch_bytes: z.number(),
  /** What a person must look at. A whole file has no line. */
  manual: z.array(z.object({ path: z.string(), line: z.number().optional(), reason: z.string() })),
  manual_total: z.number(),
  pushed: z.object({ url: z.string(), branch: z.string(), commit: z.string() }).optional(),
  not_pushed: z.string().optional(),
});

const foundSchema = spanAnswerSchema.extend({
  subject: subjectSchema,
  old_name: z.string(),
  new_name: z.string(),
  /** Whether the provider's graph has the symbol under its new name already. */
  has_landed: z.boolean(),
  notes: z.array(z.string()),
  migrations: z.array(migrationSchema),
});

export type Migration = z.output<typeof migrationSchema>;
export type MigrationAnswer = z.output<typeof foundSchema>;

const renameFields = {
  target: textField('The symbol by its old name: name, Class.method or id'),
  new_name: z
    .string()
    .max(200)
    .regex(/^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u, 'must be one identifier')
    .describe('Its new name alone'),
  consumers: z.array(z.string().min(1).max(LONGEST_PATH)).max(200).optional().describe('Only these repositories'),
  project: projectField,
  repo: answerFields.repo.describe('Its provider'),
};

const shared = {
  output: z.union([foundSchema, consumersMissSchema]),
  toolset: 'org',
  service: 'query',
  render: (answer: MigrationAnswer | z.output<typeof consumersMissSchema>): string =>
    'miss' in answer ? renderSpanAnswer(answer, missLines(answer)) : renderMigrations(answer),
} as const;

export const migrateConsumers = defineOperation({
  name: 'migrate_consumers',
  description:
    'For a renamed symbol, a patch for each repository that uses it, from resolved references. What is not certain is listed for a person. It changes nothing; push_migration pushes the patches.',
  input: z.strictObject({ ...renameFields, budget: answerFields.budget, offset: answerFields.offset }),
  ...shared,
  scope: 'read',
  cli: { command: 'migrate', positionals: ['target', 'new_name'] },
  missed: (answer) => 'miss' in answer,
});

export const pushMigration = defineOperation({
  name: 'push_migration',
  description:
    "Pushes each patch of migrate_consumers as a new branch to its repository's remote. It never changes an existing branch or a working tree.",
  input: z.strictObject({
    ...renameFields,
    branch: z.string().min(1).max(200).optional().describe('By default, codeatlas/rename-OLD-to-NEW'),
  }),
  ...shared,
  scope: 'write',
  cli: { command: 'push-migration', positionals: ['target', 'new_name'] },
  missed: (answer) => 'miss' in answer || answer.migrations.some(({ not_pushed }) => not_pushed),
});

/** A patch keeps every byte, carriage returns too. `git apply` passes over the lines around it. */
function renderMigrations(answer: MigrationAnswer): string {
  const { span, page, subject, old_name, new_name, has_landed, notes, migrations } = answer;
  const state = has_landed ? 'has landed' : 'has not landed yet, and the patches need it';
  const head = renderLines([
    ...spanLines(span),
    subjectLabel(subject),
    `The rename of ${old_name} to ${new_name} ${state}.`,
    page.total === 0
      ? 'No resolved use in another repository needs a change.'
      : `${counted(page.total, 'consumer')} to migrate.`,
    ...notes,
  ]);
  const bodies = migrations.map(
    (each) => `\n${renderLines(migrationLines(each))}${each.patch ? `\n${each.patch}` : ''}`,
  );
  return [head, ...bodies, pageLine(page)].filter(Boolean).join('\n').replace(/\n$/, '');
}

export function migrationLines(migration: Migration): (string | false | undefined)[] {
  const { repository, files, edits, patch, patch_bytes, manual, manual_total, pushed, not_pushed } = migration;
  const work = edits > 0 ? `${counted(edits, 'edit')} in ${counted(files, 'file')}` : 'no patch';
  return [
    `${repository}: ${work}${manual_total > 0 ? `, ${manual_total} for a person:` : ''}`,
    ...manual.map(({ path, line, reason }) => `  ${path}${line ? `:${line}` : ''} ${reason}`),
    manual.length < manual_total && `  and ${manual_total - manual.length} more; a larger budget lists them`,
    pushed && `Pushed ${pushed.commit.slice(0, 10)} as ${pushed.branch} to ${pushed.url}`,
    not_pushed && `NOT PUSHED: ${not_pushed}`,
    edits > 0 &&
      !(patch ?? pushed ?? not_pushed) &&
      `Its patch of ${patch_bytes} bytes is left out; raise the budget, or use \`codeatlas migrate --out\`.`,
  ];
}
