import { lstatSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { dirname, sep } from 'node:path';

/** Of the files that SQLite keeps beside a database. */
export const LOG_ENDINGS = ['-journal', '-wal', '-shm'];

/** Makes a folder that lies at most `depth` levels below the home, also where a file stands in the way. */
export function makeFolder(path: string, depth: number): void {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
  } catch (error) {
    if (depth === 0 || !['EEXIST', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code!)) throw error;
    makeFolder(dirname(path), depth - 1);
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) setAside(path);
    makeFolder(path, 0);
  }
}

/** Frees the places of files from folders, such as a container's mount leaves. Gives whether there was one. */
export function freeFromFolders(...files: string[]): boolean {
  const folders = files.filter(isFolder);
  // With the separator, renaming leaves alone the file that another process has put there since.
  for (const folder of folders)
    setAside(folder, lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink() ? '' : sep);
  return folders.length > 0;
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
  } catch {
    return false;
  }
}

/** What we did not make, we do not delete. */
function setAside(path: string, ending = ''): void {
  try {
    renameSync(path + ending, `${path}.${Date.now()}.aside`);
  } catch (error) {
    // Another process was quicker.
    if (!['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code!)) throw error;
  }
}
