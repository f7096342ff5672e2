import { type ImportResolver, onlyFile } from '../outlined/language.ts';
import { folderOf, joinPath } from '../paths.ts';

/** A class is in the file of its name that declares its namespace, as autoloaders require. */
export const resolveImport: ImportResolver = async ({ importer, specifier, form, namespace }, files) => {
  if (form === 'computed') return undefined;
  if (form === 'beside') return onlyFile([joinPath(folderOf(importer), specifier)].filter(files.has));
  if (form === 'path') {
    // The include path and the working directory come first, so a namesake anywhere is a doubt.
    const beside = joinPath(folderOf(importer), specifier);
    return onlyFile(files.endingIn(specifier).filter((path, _, all) => all.length === 1 && path === beside));
  }
  const parts = specifier.split('\\');
  const fileName = `${parts.at(-1)}.php`;
  const declaring = await files.declaring(fileName, parts.join('.'));
  if (declaring.length > 0) return onlyFile(declaring);
  const mayBeOwn = parts.length === 1 ? files.endingIn(fileName).length > 0 : parts[0] === namespace?.split('.', 1)[0];
  return mayBeOwn ? undefined : { kind: 'package', name: `php:${parts.slice(0, parts.length > 2 ? 2 : 1).join('\\')}` };
};
