import { posix } from 'node:path';

// Paths in a repository use `/`, start at its root, and are empty for the root itself.

export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), 0));
}

/** A result that leaves the repository starts with `..`, and so matches no file. */
export function joinPath(...parts: string[]): string {
  const path = posix.join(...parts).replace(/\/$/, '');
  return path === '.' ? '' : path;
}

/** The folder itself, then each one above it, up to the root. */
export function* foldersUpFrom(folder: string): Generator<string> {
  for (; folder; folder = folderOf(folder)) yield folder;
  yield '';
}

/** The rest of `path` below `folder`, if it is inside. */
export function pathWithin(folder: string, path: string): string | undefined {
  if (!folder) return path;
  return path === folder || path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : undefined;
}
