import * as z from 'zod';
import {
  ASSET_ID,
  ASSET_KINDS,
  ASSET_REFERENCE,
  ASSET_SCOPES,
  ASSET_USES,
  COMPOSE_PROBLEMS,
  DRAFT_ORIGINS,
  MAX_REFERENCES,
  shortHash,
} from '../../library.ts';
import { type Header, headerLine, headerSchema, type Page, pageLine, renderLines } from '../answer.ts';
import { provenanceLabel, provenanceSchema } from '../intent/shapes.ts';

export const ENTRY_STATUSES = ['published', 'draft', 'unreadable'] as const;

export const assetIdField = z
  .string()
  .trim()
  .regex(ASSET_ID, 'must be up to 64 lower-case letters, digits, dots, dashes or underscores')
  .describe('Such as release-checklist');

export const referenceField = z.string().trim().regex(ASSET_REFERENCE, 'must be id, id@version or id@version:hash');

export function referencesField(description: string, most = MAX_REFERENCES): z.ZodOptional<z.ZodArray<z.ZodString>> {
  return z.array(referenceField).max(most).optional().describe(description);
}

export function hashField(description: string): z.ZodOptional<z.ZodString> {
  return z
    .string()
    .trim()
    .regex(/^[0-9a-f]{12,64}$/, 'must be a hash, or its first 12 digits')
    .optional()
    .describe(description);
}

export const shelfField = z
  .enum(['project', 'shared'])
  .optional()
  .describe("Default: project. shared is the user's library, or on a platform the organisation's");

/** The latest version of an asset in one scope, a draft, or a file that cannot be read. */
export const entrySchema = z.object({
  id: z.string(),
  scope: z.enum(ASSET_SCOPES),
  status: z.enum(ENTRY_STATUSES),
  kind: z.enum(ASSET_KINDS).optional(),
  /** An agent gets none of a draft. */
  description: z.string().optional(),
  hash: z.string().optional(),
  bytes: z.number().optional(),
  origin: z.enum(DRAFT_ORIGINS),
  /** The file that it is, or was made from. */
  path: z.string().optional(),
  author: provenanceSchema.optional(),
  /** Of a draft: no person wrote it here. */
  untrusted: z.boolean().optional(),
  /** Of a draft: the pin of the version that it would follow. */
  follows: z.string().optional(),
  version: z.number().optional(),
  pin: z.string().optional(),
  publisher: provenanceSchema.optional(),
  use: z.enum(ASSET_USES).optional(),
  /** Where `use` was set, and by whom. */
  switched: z.object({ scope: z.enum(ASSET_SCOPES), by: provenanceSchema }).optional(),
  /** An enabled profile that brings this version in. */
  enabled_by: z.string().optional(),
  shadowed_by: z.enum(ASSET_SCOPES).optional(),
  error: z.string().optional(),
});

export const problemSchema = z.object({ kind: z.enum(COMPOSE_PROBLEMS), message: z.string() });

/** Without a repository, an answer is about the built-in and shared assets. */
export const libraryAnswerSchema = z.object({ repository: headerSchema.optional() });

export type Entry = z.output<typeof entrySchema>;

export function renderLibrary(
  { repository, page }: { repository?: Header; page?: Page },
  body: (string | false | undefined)[],
): string {
  return renderLines([
    repository ? headerLine(repository) : 'No repository: built-in and shared assets only',
    repository?.level && "The project's own assets need access to its code, and are left out.",
    ...body,
    page && pageLine(page),
  ]);
}

export function entryLine(entry: Entry): string {
  const { id, scope, kind, status, path, author } = entry;
  if (status === 'unreadable') return `${path} (${scope}) CANNOT BE READ: ${entry.error}`;
  if (status === 'published') {
    const use = entry.shadowed_by ? `shadowed by ${entry.shadowed_by}` : entry.use!.replace('_', ' ');
    return `${entry.pin} ${kind} (${scope}, ${use}${entry.enabled_by ? `, enabled through ${entry.enabled_by}` : ''})`;
  }
  const remarks = [
    scope,
    entry.untrusted && 'UNTRUSTED',
    entry.origin === 'file' ? `the file ${path}` : `${entry.origin} by ${provenanceLabel(author!)}`,
    entry.follows && `differs from ${entry.follows}`,
  ];
  return `${id} draft ${shortHash(entry.hash!)} ${kind} (${remarks.filter(Boolean).join(', ')})`;
}

export function problemLines(problems: z.output<typeof problemSchema>[]): string[] {
  return problems.map(({ kind, message }) => `Problem (${kind.replace('_', ' ')}): ${message}`);
}
