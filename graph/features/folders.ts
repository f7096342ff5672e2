import type { FileRecord } from '../../contracts/repository.ts';
import { compareText, groupBy } from '../collections.ts';
import { fileNameOf, folderOf, isWithin, ROOT } from '../tree.ts';

/** A folder as a reader thinks of it: wrappers such as `src/` are looked through. */
export interface Folder {
  path: string;
  /** The files directly in it. */
  own: FileRecord[];
  children: Folder[];
  /** At any depth. */
  all: FileRecord[];
}

/** Names that say where code is kept, and nothing about what it does. */
const WRAPPERS = new Set(['src', 'lib', 'source', 'internal', 'pkg', 'main', 'java', 'kotlin', 'python']);
const PACKAGE_FOLDERS = /(?<=^|\/)(?:java|kotlin)\/(?:[^/]+\/)+(?=[^/]+$)/;
/** A child with this share of the files is the real top of a package. */
const DOMINANT = 0.7;
const LEAST_OF_A_TOP = 8;

/** The tree of a package's files. */
export function packageTree(path: string, files: readonly FileRecord[]): Folder {
  const top = treeOf(path, files);
  const dominant = top.children.find(({ all }) => all.length >= Math.max(DOMINANT * files.length, LEAST_OF_A_TOP));
  return top.path === path && dominant ? lookedThrough(merged(top, dominant, dominant.path)) : top;
}

/** The deepest folder that holds all of these files. */
export function commonFolder(paths: readonly string[]): string {
  let folder = paths.length > 0 ? folderOf(paths[0]!) : ROOT;
  for (const path of paths) while (!isWithin(path, folder)) folder = folderOf(folder);
  return folder;
}

/** The parts of a path below `from` that tell what it holds. */
export function tellingParts(path: string, from: string = ROOT): string[] {
  let shared = from;
  while (!isWithin(path, shared)) shared = folderOf(shared);
  const rest = shared === ROOT ? path : path.slice(shared.length + 1);
  // The folders of a package such as `org.example.shop.api` repeat who wrote it.
  const short = rest.replace(PACKAGE_FOLDERS, '');
  return short.split('/').filter((part) => part !== '' && part !== ROOT && !WRAPPERS.has(part));
}

/** The file or folder directly in `folder` that a path lies in. */
export function stepInto(folder: string, path: string): string {
  const end = path.indexOf('/', folder === ROOT ? 0 : folder.length + 1);
  return end < 0 ? path : path.slice(0, end);
}

/** An `__init__.py` that only marks its folder as a package. */
export function isBlank({ path, lineCount }: FileRecord): boolean {
  return lineCount <= 1 && fileNameOf(path) === '__init__.py';
}

export function linesIn(files: readonly FileRecord[]): number {
  return files.reduce((sum, file) => sum + file.lineCount, 0);
}

function treeOf(path: string, files: readonly FileRecord[]): Folder {
  const own = files.filter((file) => folderOf(file.path) === path);
  const deeper = files.filter((file) => folderOf(file.path) !== path);
  const children = [...groupBy(deeper, (file) => stepInto(path, file.path))]
    .sort(([a], [b]) => compareText(a, b))
    .map(([child, inside]) => treeOf(child, inside));
  return lookedThrough({ path, own, children, all: [...files] });
}

function lookedThrough(folder: Folder): Folder {
  const { own, children, all } = folder;
  if (children.length === 1 && own.every(isBlank)) return merged(folder, children[0]!, children[0]!.path);
  for (const child of children) {
    const name = fileNameOf(child.path);
    // `internal/stream.ts` is the other half of `Stream.ts`.
    if (
      name === 'internal' &&
      own.length >= child.own.length / 2 &&
      own.length >= LEAST_OF_A_TOP &&
      child.own.length > 0
    ) {
      return lookedThrough(merged(folder, { ...child, own: child.all, children: [] }, folder.path));
    }
    if (name === 'src' || (WRAPPERS.has(name) && child.all.length >= DOMINANT * all.length)) {
      return lookedThrough(merged(folder, child, child.path));
    }
  }
  return folder;
}

function merged(folder: Folder, child: Folder, path: string): Folder {
  const children = [...folder.children.filter((each) => each.path !== child.path), ...child.children];
  return { path, own: [...folder.own, ...child.own], children, all: folder.all };
}
