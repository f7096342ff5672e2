import * as z from 'zod';
import {
  ASSET_KINDS,
  COMPANION_PATH,
  MAX_ASSET_BYTES,
  MAX_COMPANION_BYTES,
  MAX_COMPANIONS,
  MAX_DESCRIPTION,
} from '../../library.ts';
import { defineOperation } from '../../operation.ts';
import { repoField } from '../answer.ts';
import { lineField, proseField } from '../intent/shapes.ts';
import {
  assetIdField,
  type Entry,
  entryLine,
  entrySchema,
  hashField,
  libraryAnswerSchema,
  problemLines,
  problemSchema,
  referencesField,
  renderLibrary,
  shelfField,
} from './shapes.ts';

const writing = { scope: 'write', toolset: 'knowledge', service: 'query' } as const;
const byAPerson = { ...writing, isForPeople: true } as const;
const where = { scope: shelfField, repo: repoField };
const narrowing = { scope: shelfField.describe('Only this scope'), repo: repoField };
const kindField = z.enum(ASSET_KINDS).optional();

const draftFields = {
  id: assetIdField,
  kind: kindField.describe('Default: skill, or what it is now'),
  description: lineField('What it is for, and when to use it', MAX_DESCRIPTION),
  body: proseField('Its Markdown, without front matter', MAX_ASSET_BYTES).optional(),
  requires: referencesField('Assets that it needs beside it'),
  conflicts: referencesField('Assets that it contradicts'),
  members: referencesField('Of a profile, each as id@version'),
};

const oneEntry = libraryAnswerSchema.extend({ asset: entrySchema });
const drafted = {
  output: oneEntry,
  render: (answer: z.output<typeof oneEntry>): string =>
    renderLibrary(answer, [entryLine(answer.asset), nextStep(answer.asset)]),
};

/** `problems` are those that the enabled assets have now. */
const switchedSchema = oneEntry.extend({ problems: z.array(problemSchema) });
const switched = {
  output: switchedSchema,
  render: (answer: z.output<typeof switchedSchema>): string =>
    renderLibrary(answer, [entryLine(answer.asset), effectOf(answer.asset), ...problemLines(answer.problems)]),
};

export const proposeAsset = defineOperation({
  name: 'propose_asset',
  description:
    'Proposes an asset for the Library, or the next version of one. It reaches no agent until a person publishes it.',
  input: z.strictObject({ ...draftFields, ...where }),
  cli: { command: 'library propose', positionals: ['id'] },
  ...writing,
  ...drafted,
});

export const createAsset = defineOperation({
  name: 'create_asset',
  description:
    'Starts an asset, or its next version, as a draft. Without a body, the command writes a file for you to edit.',
  input: z.strictObject({
    ...draftFields,
    description: draftFields.description.optional(),
    based_on: hashField('The draft or version whose other keys and files it keeps. Default: the latest version'),
    ...where,
  }),
  cli: { command: 'library new', positionals: ['id'] },
  ...byAPerson,
  ...drafted,
});

export const importAsset = defineOperation({
  name: 'import_asset',
  description: 'Stores a skill file as an untrusted draft. The command also takes a folder, of one skill or of many.',
  input: z.strictObject({
    path: lineField('The file or folder', 2000),
    text: z.string().max(MAX_ASSET_BYTES).optional().describe('The whole file. The command reads it from the path'),
    companions: z
      .array(
        z.strictObject({
          path: z.string().regex(COMPANION_PATH, 'must be a plain path within the skill'),
          text: z.string().max(MAX_COMPANION_BYTES),
        }),
      )
      .max(MAX_COMPANIONS)
      .optional()
      .describe('The files beside a SKILL.md. The command reads them too'),
    id: assetIdField.optional().describe('Default: from its name'),
    kind: kindField.describe('Default: what it says, or skill'),
    ...where,
  }),
  cli: { command: 'library import', positionals: ['path'] },
  ...byAPerson,
  ...drafted,
});

export const registerAsset = defineOperation({
  name: 'register_asset',
  description: 'Adopts a dropped file: keeps a copy as a draft, which outlives the file. The file stays as it is.',
  input: z.strictObject({
    file: lineField('Its id or path, as the list gives them', 2000),
    id: assetIdField.optional().describe('Another id for it'),
    kind: kindField.describe('Default: what it says, or skill'),
    ...narrowing,
  }),
  cli: { command: 'library register', positionals: ['file'] },
  ...byAPerson,
  ...drafted,
});

export const publishAsset = defineOperation({
  name: 'publish_asset',
  description:
    "Freezes a draft as the next version, which agents can then read. It needs a person's token, the code of `codeatlas ui`, or an answer on a terminal.",
  input: z.strictObject({
    id: assetIdField,
    hash: hashField('Of the draft that you read. On a terminal, the command shows the draft and asks'),
    enable: z.boolean().optional().describe('Also enable it, in its scope'),
    ...narrowing,
  }),
  cli: { command: 'library publish', positionals: ['id'] },
  ...byAPerson,
  ...switched,
});

export const discardDraft = defineOperation({
  name: 'discard_draft',
  description: 'Deletes a stored draft. Published versions and files stay.',
  input: z.strictObject({ id: assetIdField, hash: hashField('Which, if it has several'), ...narrowing }),
  output: oneEntry,
  cli: { command: 'library discard', positionals: ['id'] },
  ...byAPerson,
  render: (answer) => renderLibrary(answer, [`Discarded ${entryLine(answer.asset)}`]),
});

const switchFields = {
  id: assetIdField,
  scope: shelfField.describe('Default: project. shared sets it for each repository that has no choice of its own'),
  repo: repoField,
};

export const enableAsset = defineOperation({
  name: 'enable_asset',
  description: 'Adds a published asset to every brief and intent that names none.',
  input: z.strictObject({
    ...switchFields,
    on_request: z.boolean().optional().describe('Only for those who name it, as after publishing'),
  }),
  cli: { command: 'library enable', positionals: ['id'] },
  ...byAPerson,
  ...switched,
});

export const disableAsset = defineOperation({
  name: 'disable_asset',
  description: 'Keeps a published asset from agents. A pin with its hash still gives it.',
  input: z.strictObject(switchFields),
  cli: { command: 'library disable', positionals: ['id'] },
  ...byAPerson,
  ...switched,
});

function nextStep({ id, status, author }: Entry): string {
  if (status === 'published') return 'This text is published already, so no draft was made.';
  // An agent is handed no command that it must not run.
  const ways = author?.kind === 'person' ? `: \`codeatlas library publish ${id}\`` : '';
  return `It reaches no agent until a person has read and published it${ways}.`;
}

function effectOf({ id, use, switched: at, shadowed_by }: Entry): string {
  if (shadowed_by) return `Here, the ${shadowed_by} asset of this id takes its place.`;
  const place = at?.scope === 'shared' ? 'in every repository without a choice of its own' : 'in this repository';
  return {
    enabled: `It joins briefs and intents ${place}.`,
    on_request: `Agents can ask for it. \`codeatlas library enable ${id}\` adds it to every brief and intent.`,
    disabled: `It is kept from agents ${place}, unless they pin its hash.`,
  }[use!];
}
