import * as z from 'zod';
import { ASSET_KINDS, ASSET_SCOPES } from '../../library.ts';
import { defineOperation } from '../../operation.ts';
import { answerFields, counted, pageSchema, repoField, section, textField } from '../answer.ts';
import { provenanceLabel, provenanceSchema, quoted } from '../intent/shapes.ts';
import {
  ENTRY_STATUSES,
  entryLine,
  entrySchema,
  hashField,
  libraryAnswerSchema,
  problemLines,
  problemSchema,
  referenceField,
  referencesField,
  renderLibrary,
} from './shapes.ts';

const LISTED_CHARACTERS = 300;
const LISTED_FILES = 20;
/** An intent pins every enabled asset, with the members of each profile. */
const MAX_COMPOSED = 1000;

const reading = { scope: 'read', toolset: 'knowledge', service: 'query' } as const;
const pagedSchema = libraryAnswerSchema.extend({ page: pageSchema });
const scopeField = z.enum(ASSET_SCOPES).optional();

export const listAssets = defineOperation({
  name: 'list_assets',
  description:
    "Lists the Library's skills, strategies, preferences, constraints and profiles. A draft is inert until a person publishes it.",
  input: z.strictObject({
    query: textField('Words in the id or description').optional(),
    kind: z.enum(ASSET_KINDS).optional().describe('Only this kind'),
    scope: scopeField.describe('Only this scope'),
    status: z.enum(ENTRY_STATUSES).optional().describe('Only this status'),
    ...answerFields,
  }),
  output: pagedSchema.extend({ assets: z.array(entrySchema) }),
  ...reading,
  cli: { command: 'library list', positionals: ['query'] },
  render: (answer) =>
    renderLibrary(answer, [
      counted(answer.page.total, 'entry', 'entries'),
      ...answer.assets.flatMap(({ description = '', ...entry }) => [
        entryLine(entry),
        description !== '' &&
          `  ${description.slice(0, LISTED_CHARACTERS)}${description.length > LISTED_CHARACTERS ? '…' : ''}`,
      ]),
      answer.assets.some(({ status }) => status === 'draft') &&
        '\nA draft reaches no agent until a person publishes it, on a terminal or in the viewer.',
    ]),
});

const assetSchema = pagedSchema.extend({
  asset: entrySchema,
  /** Of its own scope, newest first. */
  versions: z.array(z.object({ pin: z.string(), publisher: provenanceSchema.optional() })),
  drafts: z.array(entrySchema),
  /** Why the caller gets no `content`. */
  withheld: z.string().optional(),
  content: z
    .object({
      requires: z.array(z.string()),
      conflicts: z.array(z.string()),
      members: z.array(z.string()),
      other_keys: z.record(z.string(), z.unknown()),
      /** The first line after the front matter. */
      body_line: z.number(),
      files: z.array(z.string()),
      /** Of a dropped skill: the files beside it that a version would not hold. */
      left_out: z.array(z.string()),
      /** The companion that `text` is of. */
      file: z.string().optional(),
      /** This page's lines, each with its end. All pages together are the exact bytes. */
      text: z.string(),
    })
    .optional(),
});

export const getAsset = defineOperation({
  name: 'get_asset',
  description: 'The text of a published asset, or of a file that comes with it. Only a person can read a draft.',
  input: z.strictObject({
    asset: referenceField.describe('id, id@version, or a pin: id@version:hash'),
    file: textField('One of its companion files').optional(),
    scope: scopeField.describe('Default: the highest that has it'),
    draft: hashField('The hash of a draft'),
    ...answerFields,
  }),
  output: z.union([assetSchema, libraryAnswerSchema.extend({ missing: z.string() })]),
  ...reading,
  cli: { command: 'library show', positionals: ['asset'] },
  render: (answer) => renderLibrary(answer, 'missing' in answer ? [answer.missing] : assetLines(answer)),
  missed: (answer) => 'missing' in answer,
});

export const composeAssets = defineOperation({
  name: 'compose_assets',
  description:
    'Merges published assets as a brief would, with the size, the pins, and any missing dependency or conflict.',
  input: z.strictObject({
    assets: referencesField('Ids, id@version or pins. Default: the enabled ones', MAX_COMPOSED),
    scope: z.literal('shared').optional().describe("Without any project's assets and choices"),
    ...answerFields,
  }),
  output: pagedSchema.extend({
    assets: z.array(
      z.object({
        pin: z.string(),
        kind: z.enum(ASSET_KINDS),
        scope: z.enum(ASSET_SCOPES),
        via: z.string().optional(),
        bytes: z.number(),
      }),
    ),
    problems: z.array(problemSchema),
    bytes: z.number(),
    /** An estimate. */
    tokens: z.number(),
    /** This page's lines, each with its end. */
    text: z.string(),
  }),
  ...reading,
  cli: { command: 'library compose', positionals: ['assets'] },
  render: ({ assets, problems, bytes, tokens, text, ...answer }) =>
    renderLibrary(answer, [
      `${counted(assets.length, 'asset')}, ${bytes} bytes, about ${tokens} tokens`,
      assets.length + problems.length === 0 && 'Nothing is enabled. Name assets, or run `codeatlas library enable ID`.',
      ...assets.map((each) => `${each.pin} (${each.scope}${each.via ? `, from ${each.via}` : ''}) ${each.bytes} bytes`),
      ...problemLines(problems),
      text !== '' && `\n${text}`,
    ]),
  missed: ({ problems }) => problems.length > 0,
});

export const verifyAssets = defineOperation({
  name: 'verify_assets',
  description: 'Hashes every published version again, and names the files that have changed since they were published.',
  input: z.strictObject({ repo: repoField }),
  output: libraryAnswerSchema.extend({
    checked: z.number(),
    damaged: z.array(z.object({ pin: z.string(), scope: z.enum(ASSET_SCOPES), reason: z.string() })),
    /** Agents still get the published version. */
    changed_files: z.array(
      z.object({ path: z.string(), pin: z.string(), state: z.enum(['edited', 'unreadable', 'gone']) }),
    ),
  }),
  ...reading,
  cli: { command: 'library verify', positionals: [] },
  render: ({ checked, damaged, changed_files, ...answer }) =>
    renderLibrary(answer, [
      `${checked - damaged.length} of ${counted(checked, 'published version')} intact`,
      ...section(
        'DAMAGED',
        damaged.map(({ pin, scope, reason }) => `${pin} (${scope}): ${reason}`),
      ),
      ...section(
        'Files that changed since, while agents still get the published version',
        changed_files.map(({ path, pin, state }) => `${path} is ${state} (${pin})`),
      ),
    ]),
  missed: ({ damaged }) => damaged.length > 0,
});

function assetLines({ asset, versions, drafts, withheld, content }: z.output<typeof assetSchema>): (string | false)[] {
  const listed = (title: string, items: string[] = []): string | false =>
    items.length > 0 &&
    `${title}: ${items.slice(0, LISTED_FILES).join(', ')}${items.length > LISTED_FILES ? ` and ${items.length - LISTED_FILES} more` : ''}`;
  const text = content?.text.replace(/\n$/, '') ?? '';
  return [
    entryLine(asset),
    asset.publisher !== undefined && `Published by ${provenanceLabel(asset.publisher)}`,
    listed(
      'Other versions',
      versions.map(({ pin }) => pin).filter((pin) => pin !== asset.pin),
    ),
    ...drafts.filter(({ hash }) => hash !== asset.hash).map((draft) => `Waiting: ${entryLine(draft)}`),
    listed('Members', content?.members),
    listed('Companions, which the field file opens', content?.files),
    listed('Left out, as no plain text or too large', content?.left_out),
    withheld ?? `${content!.file ? `\n${content!.file}:` : ''}\n${asset.status === 'draft' ? quoted(text) : text}`,
  ];
}
