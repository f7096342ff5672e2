import { mkdirSync, renameSync, statSync } from 'node:fs';
import { dirname } from 'node:path';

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
  folders.forEach(setAside);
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
function setAside(path: string): void {
  renameSync(path, `${path}.${Date.now()}.aside`);
}
