import type { FileRecord } from '../../../contracts/repository.ts';
import { languageOfManifest } from '../../../languages/registry.ts';
import { distinct, groupBy } from '../../collections.ts';
import { depthOf, fileNameOf, type FileTree, folderOf, isWithin, ROOT } from '../../tree.ts';
import type { Service } from './model.ts';

/** Beside the manifests of packages, these mark an application that is run where it is. */
const APPLICATION_MARKS = new Set(['manage.py', 'requirements.txt']);
const manifestsByTree = new WeakMap<FileTree, Map<string, FileRecord[]>>();
/** Folders that say nothing of which service they hold. */
const PLAIN_FOLDER = /^(?:src|lib|apps?|services?|packages|cmd)$/;

/** The nearest folder above a file that has a manifest. */
export function packageOf(tree: FileTree, path: string): string {
  let folder = folderOf(path);
  while (folder !== ROOT && !manifestsIn(tree).has(folder)) folder = folderOf(folder);
  return folder;
}

/**
 * The service folder of each file that makes an application. It is the file's package, unless applications lie in
 * several of that package's folders: then each has the highest folder that is its alone.
 */
export function serviceFolders(tree: FileTree, appFiles: readonly string[]): Map<string, string> {
  const folders = new Map<string, string>();
  for (const [home, files] of groupBy(distinct(appFiles), (file) => packageOf(tree, file))) {
    const counts = new Map<string, number>();
    const own = distinct(files.map(folderOf));
    for (const folder of own) for (const each of downTo(home, folder)) counts.set(each, (counts.get(each) ?? 0) + 1);
    for (const file of files) {
      const highest = downTo(home, folderOf(file)).find((each) => counts.get(each) === 1);
      folders.set(
        file,
        own.length === 1 || (PLAIN_FOLDER.test(fileNameOf(highest ?? '')) && folderOf(highest!) === home)
          ? home
          : (highest ?? folderOf(file)),
      );
    }
  }
  return folders;
}

/** Of these folders, the innermost that holds the path. */
export function folderAround(folders: readonly string[], path: string): string | undefined {
  return folders.filter((folder) => isWithin(path, folder)).sort((a, b) => depthOf(b) - depthOf(a))[0];
}

export function serviceAt(tree: FileTree, folder: string, isAlone: boolean): Service {
  const packageNames = (manifestsIn(tree).get(folder) ?? []).flatMap(({ manifest: json }) => {
    return (json && (JSON.parse(json) as { name?: string }).name) || [];
  });
  const names = packageNames.map((name) => ({ name, source: 'its package name' }));
  return {
    folder,
    isAlone,
    names: folder === ROOT ? names : [{ name: fileNameOf(folder), source: 'its folder' }, ...names],
  };
}

/** By folder. */
function manifestsIn(tree: FileTree): Map<string, FileRecord[]> {
  let manifests = manifestsByTree.get(tree);
  if (!manifests) {
    const files = tree.files.filter(({ path }) => languageOfManifest(path) || APPLICATION_MARKS.has(fileNameOf(path)));
    manifestsByTree.set(tree, (manifests = groupBy(files, ({ path }) => folderOf(path))));
  }
  return manifests;
}

/** The folders below `top`, down to `folder`. */
function downTo(top: string, folder: string): string[] {
  return folder === top || folder === ROOT ? [] : [...downTo(top, folderOf(folder)), folder];
}
