import { type ImportResolver, onlyFile } from '../outlined/language.ts';
import { folderOf, joinPath } from '../paths.ts';

/** A plain path starts from the working directory, so it is certain only when no other file could be meant. */
export const resolveSource: ImportResolver = ({ importer, specifier, form }, files) => {
  if (form === 'computed') return undefined;
  const beside = joinPath(folderOf(importer), specifier);
  if (form === 'beside') return onlyFile([beside].filter(files.has));
  const fromRoot = joinPath(specifier);
  const all = files.endingIn(fromRoot);
  return all[0] === beside || all[0] === fromRoot ? onlyFile(all) : undefined;
};
