import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { reasonToSkip } from '../../../graph/file-kinds.ts';
import { listFolder } from './listing.ts';
import { type FolderRules, judgeEntry, ROOT_RULES, rulesOfSubfolder } from './rules.ts';

/** Tells whether indexing `root` would read a file that git lists. The file may be gone, and so may its folder. */
export function indexableIn(root: string): (path: string) => Promise<boolean> {
  const admits = admittedBy(async (inherited) =>
    existsSync(join(root, inherited.prefix)) ? (await listFolder(root, inherited)).rules : inherited,
  );
  return async (path) => (await admits(path)) && !reasonToSkip(path, 0);
}

/** Tells whether the rules let a tracked file in. `withOwn` adds a folder's own rules to those that it inherits. */
export function admittedBy(
  withOwn: (inherited: FolderRules) => Promise<FolderRules | undefined>,
): (path: string) => Promise<boolean> {
  const known = new Map<string, Promise<FolderRules | undefined>>();
  function rulesOf(folders: string[]): Promise<FolderRules | undefined> {
    const prefix = folders.join('/');
    if (!known.has(prefix)) known.set(prefix, enter(folders));
    return known.get(prefix)!;
  }
  async function enter(folders: string[]): Promise<FolderRules | undefined> {
    const outer = folders.length > 0 ? await rulesOf(folders.slice(0, -1)) : undefined;
    const inherited = folders.length > 0 ? outer && (await rulesOfSubfolder(outer, folders.at(-1)!)) : ROOT_RULES;
    return inherited && withOwn(inherited);
  }
  return async (path) => {
    const names = path.split('/');
    const rules = await rulesOf(names.slice(0, -1));
    return !!rules && judgeEntry(rules, names.at(-1)!, false) !== 'out';
  };
}
