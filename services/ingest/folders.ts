import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { CodeatlasError, messageOf } from '../../contracts/errors.ts';
import type { Session } from '../../contracts/operation.ts';
import { type FolderListing, LISTED_FOLDERS } from '../../contracts/operations/ingest.ts';
import type { Store } from '../../contracts/store.ts';
import { compareText } from '../../graph/collections.ts';
import { isTooWide, realFolder, rootOf } from './roots.ts';

/** What one chooses a folder to index from. It opens no file. */
export async function listFolders(store: Store, path: string | undefined, session: Session): Promise<FolderListing> {
  const known = await store.repositories();
  const folder = realFolder(path ?? session.folder ?? homedir(), session);
  const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
    throw new CodeatlasError('invalid_input', `The folder cannot be read: ${messageOf(error)}`);
  });
  const names = entries
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
    .map(({ name }) => name)
    .sort(compareText);
  const describe = (each: string): FolderListing['folder'] => ({
    path: each,
    is_checkout: existsSync(join(each, '.git')),
    is_too_wide: isTooWide(each),
    indexed_as: known.find(({ root }) => root === each)?.name,
  });
  const root = rootOf(folder, known);
  return {
    folder: describe(folder),
    parent: dirname(folder) === folder ? undefined : dirname(folder),
    part_of: root === folder ? undefined : root,
    folders: names.slice(0, LISTED_FOLDERS).map((name) => ({ name, ...describe(join(folder, name)) })),
    total: names.length,
  };
}
