// From a path that somebody typed to a real folder, and to the root of the repository that holds it.
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { CodeatlasError } from '../../contracts/errors.ts';
import type { Session } from '../../contracts/operation.ts';
import type { Repository } from '../../contracts/repository.ts';
import { statOf } from './working-tree/disk.ts';

export function realFolder(path: string, session: Session): string {
  const absolute = absolutePath(path, session);
  if (!absolute)
    throw new CodeatlasError('invalid_input', `The folder ${JSON.stringify(path)} must be an absolute path`);
  const stats = statOf(absolute);
  if (!stats) throw new CodeatlasError('not_found', `The folder ${absolute} does not exist`);
  if (!stats.isDirectory()) throw new CodeatlasError('invalid_input', `${absolute} is a file, not a folder`);
  return realpathSync.native(absolute);
}

export function isFolder(path: string, session: Session): boolean {
  const absolute = absolutePath(path, session);
  return absolute !== undefined && statOf(absolute)?.isDirectory() === true;
}

/** The nearest folder, from this one upwards, that is indexed or is the root of a checkout; else the folder itself. */
export function rootOf(folder: string, known: Repository[]): string {
  for (let current = folder; ; current = dirname(current)) {
    if (known.some(({ root }) => root === current)) return current;
    // A home folder that keeps its dotfiles in git does not own every project below it.
    if (existsSync(join(current, '.git')) && !isTooWide(current)) return current;
    if (dirname(current) === current) return folder;
  }
}

/** The home folder, what holds it, and the root of a drive. */
export function isTooWide(folder: string): boolean {
  const home = statOf(homedir()) ? realpathSync.native(homedir()) : homedir();
  return dirname(folder) === folder || (home + sep).startsWith(folder + sep);
}

export function absolutePath(path: string, { folder }: Session): string | undefined {
  const expanded = path.replace(/^~(?=$|[\\/])/, homedir);
  return isAbsolute(expanded) || folder !== undefined ? resolve(folder ?? '', expanded) : undefined;
}
