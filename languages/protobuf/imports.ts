import { type ImportResolver, onlyFile } from '../outlined/language.ts';

/** The build says which folders are roots. The nearest one above the importer is taken, else the only file that fits. */
export const resolveImport: ImportResolver = ({ importer, specifier }, files) => {
  const fitting = files.endingIn(specifier);
  if (fitting.length === 0 && specifier.startsWith('google/protobuf/'))
    return { kind: 'package', name: 'protobuf:google.protobuf' };
  const above = fitting.filter((path) => path !== importer && importer.startsWith(path.slice(0, -specifier.length)));
  return onlyFile(above.length > 0 ? above.sort((a, b) => b.length - a.length).slice(0, 1) : fitting);
};
