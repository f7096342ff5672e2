import type { GraphNode } from '../contracts/graph.ts';
import type { FileRecord } from '../contracts/repository.ts';
import { compareText } from './collections.ts';

/** The id of the repository's own folder. */
export const ROOT = '.';

/** The files of one generation, and the folders that follow from them. */
export class FileTree {
  /** In path order, skipped files included. */
  readonly files: readonly FileRecord[];
  readonly folders = new Set([ROOT]);
  readonly #byPath: Map<string, FileRecord>;

  constructor(files: readonly FileRecord[]) {
    this.files = files.toSorted((a, b) => compareText(a.path, b.path));
    this.#byPath = new Map(files.map((file) => [file.path, file]));
    for (const { path } of this.files) {
      for (let folder = folderOf(path); !this.folders.has(folder); folder = folderOf(folder)) this.folders.add(folder);
    }
  }

  file(path: string): FileRecord | undefined {
    return this.#byPath.get(path);
  }

  /** The files in a folder at any depth, or the one file of this path. */
  under(path: string): FileRecord[] {
    return this.files.filter((file) => isWithin(file.path, path));
  }
}

export function isWithin(path: string, folder: string): boolean {
  return folder === ROOT || path === folder || (path.startsWith(folder) && path[folder.length] === '/');
}

export function folderOf(path: string): string {
  const slash = path.lastIndexOf('/');
  return slash < 0 ? ROOT : path.slice(0, slash);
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
