import { folderOf, isWithin, ROOT } from '../tree.ts';

/** The deepest folder that holds all of these files. */
export function commonFolder(paths: readonly string[]): string {
  let folder = paths.length > 0 ? folderOf(paths[0]!) : ROOT;
  for (const path of paths) while (!isWithin(path, folder)) folder = folderOf(folder);
  return folder;
}
