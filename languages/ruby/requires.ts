import { type ImportResolver, onlyFile } from '../outlined/language.ts';
import { folderOf, joinPath, pathWithin } from '../paths.ts';

/** A gem's `lib` is on the load path. So is the folder of the tests, for the tests in it. */
export const resolveRequire: ImportResolver = ({ importer, specifier, form }, files) => {
  if (form === 'computed') return undefined;
  const file = specifier.endsWith('.rb') ? specifier : `${specifier}.rb`;
  if (form === 'relative') return onlyFile([joinPath(folderOf(importer), file)].filter(files.has));
  // It would start from the working directory.
  if (/^[./]/.test(specifier)) return undefined;
  const candidates = files.endingIn(file);
  if (candidates.length === 0) return { kind: 'package', name: `ruby:${specifier.split('/', 1)[0]}` };
  return onlyFile(
    candidates.filter((path) => {
      const root = path.slice(0, -file.length).replace(/\/$/, '');
      return /(?:^|\/)lib$/.test(root) || (/(?:^|\/)(?:test|spec)$/.test(root) && pathWithin(root, importer));
    }),
  );
};
