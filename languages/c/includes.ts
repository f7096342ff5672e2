import { type ImportResolver, onlyFile } from '../outlined/language.ts';
import { folderOf, joinPath, pathWithin } from '../paths.ts';

/** Of ISO C and POSIX. Those of C++ have no extension. */
const STANDARD = new RegExp(
  String.raw`^(?:[a-z_]+|(?:sys|arpa|net|netinet)(?:/.*)?|(?:${`assert complex ctype dirent dlfcn errno fcntl fenv float
  glob grp inttypes libgen limits locale math netdb poll pthread pwd regex sched semaphore setjmp signal std[a-z]+
  strings? syslog termios threads time unistd wchar wctype`.replace(/\s+/g, '|')})\.h)$`,
);
const HEADER_FOLDER = /(?:^|\/)(?:include|inc|src)$/;

/**
 * The build's include path is not read. A quoted header beside the file is certain. So is the only file that ends in
 * what is written, when the folder that it would be found from is one around the importer or is called `include`
 * or `src`.
 */
export const resolveInclude: ImportResolver = ({ importer, specifier, form }, files) => {
  if (form === 'computed') return undefined;
  const beside = joinPath(folderOf(importer), specifier);
  if (form === 'quoted' && files.has(beside)) return { kind: 'file', path: beside };
  const isQuoted = form === 'quoted';
  const isStandard = isStandardHeader(specifier);
  const candidates = isStandard && !isQuoted ? [] : files.endingIn(specifier);
  if (candidates.length === 0) {
    // A quoted header that is nowhere may be one that the build writes.
    return isQuoted && !isStandard ? undefined : { kind: 'package', name: `c:${specifier.split('/', 1)[0]}` };
  }
  const root = candidates[0]!.slice(0, -specifier.length).replace(/\/$/, '');
  const isOnPath = pathWithin(root, importer) !== undefined || HEADER_FOLDER.test(root);
  return isOnPath && !isStandard ? onlyFile(candidates) : undefined;
};

export function isStandardHeader(name: string): boolean {
  return STANDARD.test(name);
}
