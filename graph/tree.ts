import type { GraphNode } from '../contracts/graph.ts';
import type { FileRecord } from '../contracts/repository.ts';
import { compareText } from './collections.ts';

/** The id of the repository's own folder. */
export const ROOT = '.';

/** The files of one generation, and the folders that follow from them. */
export class FileTree {
  #folders: Set<string> | undefined;
  readonly #selections = new Map<(file: FileRecord) => boolean, readonly FileRecord[]>();

  private constructor(
    /** In path order, skipped files included. */
    readonly files: readonly FileRecord[],
  ) {}

  static of(files: readonly FileRecord[]): FileTree {
    return new FileTree(files.toSorted((a, b) => compareText(a.path, b.path)));
  }

  /** The tree after these paths changed. `records` are of those that still exist. */
  updated(paths: readonly string[], records: readonly FileRecord[]): FileTree {
    const byPath = new Map(records.map((record) => [record.path, record]));
    const patched = (before: readonly FileRecord[], belongs: (file: FileRecord) => boolean): FileRecord[] => {
      const files = [...before];
      for (const path of paths) {
        const place = placeOf(files, path);
        const record = byPath.get(path);
        files.splice(place, Number(files[place]?.path === path), ...(record && belongs(record) ? [record] : []));
      }
      return files;
    };
    const tree = new FileTree(patched(this.files, () => true));
    for (const [test, files] of this.#selections) tree.#selections.set(test, patched(files, test));
    if (paths.every((path) => byPath.has(path) && this.file(path))) tree.#folders = this.#folders;
    return tree;
  }

  /** The result is kept, also through updates, so `test` must be a lasting function. */
  where(test: (file: FileRecord) => boolean): readonly FileRecord[] {
    if (!this.#selections.has(test)) this.#selections.set(test, this.files.filter(test));
    return this.#selections.get(test)!;
  }

  get folders(): ReadonlySet<string> {
    if (this.#folders) return this.#folders;
    const folders = (this.#folders = new Set([ROOT]));
    for (const { path } of this.files) {
      for (let folder = folderOf(path); !folders.has(folder); folder = folderOf(folder)) folders.add(folder);
    }
    return folders;
  }

  file(path: string): FileRecord | undefined {
    const file = this.files[placeOf(this.files, path)];
    return file?.path === path ? file : undefined;
  }

  /** The files in a folder at any depth, or the one file of this path. */
  under(path: string): FileRecord[] {
    const { files } = this;
    if (path === ROOT) return [...files];
    const file = this.file(path);
    // `0` is the character after `/`.
    return file ? [file] : files.slice(placeOf(files, `${path}/`), placeOf(files, `${path}0`));
  }
}

export function isWithin(path: string, folder: string): boolean {
  return folder === ROOT || path === folder || (path.startsWith(folder) && path[folder.length] === '/');
}

export function folderOf(path: string): string {
  const slash = path.lastIndexOf('/');
  return slash < 0 ? ROOT : path.slice(0, slash);
}

export function depthOf(folder: string): number {
  return folder === ROOT ? 0 : folder.split('/').length;
}

export function fileNameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** What an import calls a file: its name without the extension, or its folder's name when it is that folder's own module. */
export function moduleNameOf(path: string): string {
  return fileNameOf(path.replace(/(\.d)?\.\w+$/, '').replace(/\/(index|__init__)$/, ''));
}

export function folderNode(path: string): GraphNode {
  return { id: path, type: 'Directory', name: fileNameOf(path), path, start: 0, end: 0 };
}

export function hasContent(file: FileRecord): boolean {
  return file.status !== 'skipped';
}

/** Where a path is, or would be. */
function placeOf(files: readonly FileRecord[], path: string): number {
  let low = 0;
  for (let high = files.length; low < high;) {
    const middle = (low + high) >> 1;
    if (compareText(files[middle]!.path, path) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}
