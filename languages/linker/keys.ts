// Dependency keys name what linking a file looked at. They are hashes: a collision only relinks a file too many.

/** Whether a file exists. The extension is left out, so that one key covers a specifier's many candidates. */
export function fileKey(path: string): number {
  const dot = path.indexOf('.', path.lastIndexOf('/') + 2);
  return hash(1, dot < 0 ? path : path.slice(0, dot));
}

export function folderKey(path: string): number {
  return hash(2, path);
}

/** What a file exports under a name, with everything that this leads to in that file. */
export function exportKey(path: string, name: string): number {
  return hash(hash(3, path), name);
}

/** That some file or shared scope lacks a name. One key for all keeps a search through a wide barrel cheap. */
export function absentNameKey(name: string): number {
  return hash(4, name);
}

/** A file's wildcard imports, and its list of public names. */
export function wildcardsKey(path: string): number {
  return hash(5, path);
}

/** Stands for `key` where a wide barrel read it to learn what it leads to, on behalf of all that use the barrel. */
export function barrelInputKey(key: number): number {
  return hash(22, String(key >>> 0));
}

/** What all files together add to a shared scope under a name, be it nothing. */
export function scopedNameKey(scope: string, name: string): number {
  return hash(hash(6, scope), name);
}

/** Whether a shared scope exists. */
export function scopeKey(scope: string): number {
  return hash(7, scope);
}

/** Which files add to a shared scope. */
export function scopeFilesKey(scope: string): number {
  return hash(8, scope);
}

/** Which shared scopes a file adds to. */
export function fileScopesKey(path: string): number {
  return hash(9, path);
}

/** Which files have the name that this path ends in. */
export function fileNameKey(path: string): number {
  return hash(20, path.slice(path.lastIndexOf('/') + 1));
}

/** What the files of that name hold, if they are outlined or may be generated from a `.proto` file. */
export function contentKey(path: string): number {
  return hash(21, path.slice(path.lastIndexOf('/') + 1));
}

/** FNV-1a. */
function hash(seed: number, text: string): number {
  let value = Math.imul(0x811c9dc5 ^ seed, 0x01000193);
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
  return value;
}
