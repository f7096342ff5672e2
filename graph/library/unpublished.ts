import { PROJECT_FOLDER } from '../../contracts/library.ts';
import { isSource } from '../answers/blind-spots.ts';
import { type FileTree, isWithin } from '../tree.ts';
import { ownersAmong } from './files.ts';

/**
 * Tells the Library's files, which reach an agent only as a published version. A skill's scripts are among them, and the
 * code of a package that happens to be called `skills` is not.
 */
export function libraryFilesIn(tree: FileTree): (path: string) => boolean {
  const ownerOf = ownersAmong(tree.under(PROJECT_FOLDER).map(({ path }) => path));
  return (path) => isWithin(path, PROJECT_FOLDER) && (!isSource(path) || ownerOf(path) !== undefined);
}
