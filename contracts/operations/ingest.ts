import * as z from 'zod';
import { LONGEST_PATH } from '../limits.ts';
import { defineOperation } from '../operation.ts';
import { counted, renderLines } from './answer.ts';

/** An answer lists this many skipped and partly parsed files. `get_status` gives them all. */
export const LISTED_INCOMPLETE_FILES = 10;

const repository = z.object({
  name: z.string(),
  root: z.string().describe('The absolute folder of the working tree, or the URL of the remote.'),
});

const indexReport = z.object({
  repository,
  revision: z.string().optional(),
  branch: z.string().optional(),
  files: z.object({ indexed: z.number(), partial: z.number(), skipped: z.number() }),
  changes: z.object({ added: z.number(), changed: z.number(), removed: z.number() }),
  incomplete: z
    .array(z.object({ path: z.string(), status: z.enum(['partial', 'skipped']), reason: z.string() }))
    .describe(`The first ${LISTED_INCOMPLETE_FILES} skipped or partly parsed files.`),
  note: z.string().optional().describe('Says so when the repository is more than the folder that was named.'),
});
export type IndexReport = z.output<typeof indexReport>;

const indexRepository = defineOperation({
  name: 'index_repository',
  description:
    'Builds or updates the graph of a folder. A folder inside a git checkout stands for the whole checkout. ' +
    'Only changed files are read again.',
  input: z.strictObject({
    path: z.string().min(1).max(LONGEST_PATH).optional().describe('The folder to index. By default, the current one.'),
    repo: z.string().min(1).max(LONGEST_PATH).optional().describe('A known repository, by name, instead of a path.'),
    force: z.boolean().default(false).describe('Read and parse every file again.'),
  }),
  output: indexReport,
  scope: 'admin',
  toolset: 'admin',
  service: 'ingest',
  cli: { command: 'index', positionals: ['path'] },
  render: renderIndexReport,
});

const switchProject = defineOperation({
  name: 'switch_project',
  description: 'Indexes a folder if needed, and makes it the default repository of this MCP session.',
  input: z.strictObject({
    path: z.string().min(1).max(LONGEST_PATH).describe('A folder, or the name of a known repository.'),
  }),
  output: z.object({
    repository,
    pending: z.string().optional().describe('Why the graph is not up to date yet.'),
  }),
  scope: 'admin',
  toolset: 'admin',
  service: 'ingest',
  cli: { command: 'switch', positionals: ['path'] },
  render: ({ repository: { name, root }, pending }) => `Project ${name} (${root}): ${pending ?? 'up to date'}`,
});

const removeRepo = defineOperation({
  name: 'remove_repo',
  description: 'Forgets a repository and deletes its graph. Its folder or remote is not touched.',
  input: z.strictObject({
    repo: z.string().min(1).max(LONGEST_PATH).describe('The name or folder of the repository.'),
  }),
  output: z.object({ repository }),
  scope: 'admin',
  toolset: 'admin',
  service: 'ingest',
  cli: { command: 'remove', positionals: ['repo'] },
  render: ({ repository: { name, root } }) => `Removed the graph of ${name}. Nothing in ${root} was touched.`,
});

export const LISTED_FOLDERS = 500;

const folder = z.object({
  path: z.string(),
  is_checkout: z.boolean(),
  is_too_wide: z.boolean().describe('It is the home folder, holds that, or is the root of a drive.'),
  indexed_as: z.string().optional(),
});

const folderListing = z.object({
  folder,
  parent: z.string().optional(),
  part_of: z.string().optional().describe('The checkout or indexed folder that it lies in.'),
  folders: z.array(folder.extend({ name: z.string() })).describe(`The first ${LISTED_FOLDERS} that are not hidden.`),
  total: z.number(),
});
export type FolderListing = z.output<typeof folderListing>;

const listFolders = defineOperation({
  name: 'list_folders',
  description: 'The folders in a folder of this machine, and which of them are git checkouts or indexed.',
  input: z.strictObject({
    path: z.string().min(1).max(LONGEST_PATH).optional().describe('By default, the current folder.'),
  }),
  output: folderListing,
  scope: 'admin',
  changesNothing: true,
  isForPrograms: true,
  toolset: 'admin',
  service: 'ingest',
  cli: { command: 'folders', positionals: ['path'] },
  render: ({ folder: { path }, folders, total }) =>
    renderLines([
      `${counted(total, 'folder')} in ${path}${total > folders.length ? `; the first ${folders.length}` : ''}`,
      ...folders.map(({ name, is_checkout, indexed_as }) =>
        [name, is_checkout && 'a checkout', indexed_as && `indexed as ${indexed_as}`].filter(Boolean).join(', '),
      ),
    ]),
});

export const INGEST_OPERATIONS = [indexRepository, switchProject, removeRepo, listFolders] as const;

function renderIndexReport({ repository, revision, branch, files, changes, incomplete, note }: IndexReport): string {
  const version = [branch, revision?.slice(0, 8)].filter(Boolean).join(' ');
  const changed = Object.entries(changes).flatMap(([kind, count]) => (count ? `${count} ${kind}` : []));
  const total = files.indexed + files.partial;
  const lines = [
    `${repository.name} (${repository.root})${version && ` at ${version}`}`,
    ...(note ? [note] : []),
    `${total} ${total === 1 ? 'file' : 'files'} indexed: ${changed.join(', ') || 'nothing changed'}`,
  ];
  if (incomplete.length) {
    lines.push(`${files.partial} partly parsed, ${files.skipped} skipped:`);
    lines.push(...incomplete.map(({ path, status, reason }) => `  ${path}: ${status}, ${reason}`));
    const unlisted = files.partial + files.skipped - incomplete.length;
    if (unlisted) lines.push(`  and ${unlisted} more; \`codeatlas status\` lists them all`);
  }
  return lines.join('\n');
}
