import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { type LibraryFile, MAX_COMPANION_BYTES, USER_FOLDER } from '../../contracts/library.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import { reasonToSkip } from '../../graph/file-kinds.ts';
import { worthReading } from '../../graph/library/files.ts';
import { decode } from '../../services/parser/decode.ts';

const MAX_ENTRIES = 20_000;

/** The user's own library. People link skills into it, so a link at its top is followed. */
export async function readUserLibrary(home: string): Promise<LibraryFile[]> {
  return readLibraryFolder(join(home, USER_FOLDER), true).catch((error: NodeJS.ErrnoException) =>
    error.code === 'ENOENT' ? [] : [{ path: 'SKILL.md', error: `the folder cannot be listed (${error.code})` }],
  );
}

/** A link in a stranger's skill could lead to any file of the user's, so none below the top is ever followed. */
export async function readLibraryFolder(folder: string, followsLinks: boolean, prefix = ''): Promise<LibraryFile[]> {
  const links = new Set<string>();
  const paths: string[] = [];
  const folders = [''];
  for (const within of folders) {
    for (const entry of await readdir(join(folder, within), { withFileTypes: true })) {
      if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
      const path = within + entry.name;
      const isFollowed = entry.isSymbolicLink() && followsLinks && within === '';
      const target = isFollowed ? await stat(join(folder, path)).catch(() => entry) : entry;
      if (target.isSymbolicLink()) links.add(prefix + path);
      if (target.isDirectory()) folders.push(`${path}/`);
      else paths.push(prefix + path);
    }
    if (paths.length + folders.length > MAX_ENTRIES)
      throw new CodeatlasError('limit_exceeded', `${folder} holds over ${MAX_ENTRIES} files. Name a folder of skills.`);
  }
  const files: LibraryFile[] = [];
  for (const path of worthReading(paths)) {
    const place = join(folder, path.slice(prefix.length));
    files.push({ path, ...(links.has(path) ? { error: 'it is a link' } : await readLibraryFile(place)) });
  }
  return files;
}

/** It is decoded as indexing would, so that a file has one hash however it arrives. */
export async function readLibraryFile(file: string): Promise<Omit<LibraryFile, 'path'>> {
  try {
    const stats = await stat(file);
    const skipped = reasonToSkip(basename(file), 0);
    if (skipped) return { error: skipped };
    if (stats.size > MAX_COMPANION_BYTES) return { error: 'it is too large' };
    if (!stats.isFile()) return { error: 'it is no plain file' };
    const decoded = await decode(await readFile(file), basename(file));
    if ('skipped' in decoded) return { error: decoded.skipped };
    return decoded.problem ? { error: decoded.problem } : { text: decoded.text };
  } catch (error) {
    return { error: `it cannot be opened (${(error as NodeJS.ErrnoException).code})` };
  }
}
