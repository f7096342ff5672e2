import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { reasonToSkip } from '../../../graph/file-kinds.ts';
import { listFolder } from './listing.ts';
import { type FolderRules, judgeEntry, ROOT_RULES, rulesOfSubfolder } from './rules.ts';

/** Tells whether indexing `root` would read a file that git lists. The file may be gone, and so may its folder. */
export function indexableIn(root: string): (path: string) => Promise<boolean> {
  const known = new Map<string, Promise<FolderRules | undefined>>();
  function rulesOf(folders: string[]): Promise<FolderRules | undefined> {
    const prefix = folders.join('/');
    if (!known.has(prefix)) known.set(prefix, enter(folders));
    return known.get(prefix)!;
  }
  async function enter(folders: string[]): Promise<FolderRules | undefined> {
    const outer = folders.length > 0 ? await rulesOf(folders.slice(0, -1)) : undefined;
    const inherited = folders.length > 0 ? outer && (await rulesOfSubfolder(outer, folders.at(-1)!)) : ROOT_RULES;
    return inherited && existsSync(join(root, ...folders)) ? (await listFolder(root, inherited)).rules : inherited;
  }
  return async (path) => {
    const names = path.split('/');
    const rules = await rulesOf(names.slice(0, -1));
    return !!rules && judgeEntry(rules, names.at(-1)!, false) !== 'out' && !reasonToSkip(path, 0);
  };
}
