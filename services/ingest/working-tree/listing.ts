import { type Dirent, lstatSync, readdirSync } from 'node:fs';
import { sep } from 'node:path';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { reasonToSkip } from '../file-kinds.ts';
import type { SourceFile } from '../source.ts';
import { reasonOfFailure, stampOf } from './disk.ts';
import { enterFolder, type FolderRules, judgeEntry, ROOT_RULES, rulesOfSubfolder } from './rules.ts';

/** What one folder directly holds for the index. */
export interface Listing {
  /** Absent when the folder is left out as a whole. */
  rules?: FolderRules;
  files: SourceFile[];
  subfolders: FolderRules[];
}

/** `known` are the folder's rules from an earlier listing, when no rule file has changed since. */
export async function listFolder(root: string, inherited: FolderRules, known?: FolderRules): Promise<Listing> {
  const { prefix } = inherited;
  const folder = `${root.endsWith(sep) ? root : root + sep}${prefix}`;
  let entries: Dirent[];
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    const reason = reasonOfUnlisted(prefix, error);
    if (!prefix) throw new CodeatlasError('not_found', `The folder ${root} ${reason ?? 'no longer exists'}`);
    return leftOut(prefix, reason);
  }
  const rules = known ?? (await enterFolder(root, inherited, entries));
  if (!rules || 'skipped' in rules) return leftOut(prefix, rules?.skipped);

  const listing: Listing = { rules, files: [], subfolders: [] };
  const since = Date.now();
  for (const entry of entries) {
    const { name } = entry;
    if (entry.isDirectory()) {
      const subfolder = await rulesOfSubfolder(rules, name);
      if (subfolder) listing.subfolders.push(subfolder);
      continue;
    }
    const judgement = judgeEntry(rules, name, false);
    if (judgement === 'out' || (judgement === 'tracked' && !(await rules.checkout!.tracks(prefix + name)))) continue;
    const file = describeFile(prefix + name, folder + name, since);
    if (file) listing.files.push(file);
  }
  return listing;
}

/** Whether indexing `root` goes into the folder at `path`, relative to it. */
export async function reachesFolder(root: string, path: string): Promise<boolean> {
  let listing = await listFolder(root, ROOT_RULES);
  while (listing.rules?.prefix !== `${path}/`) {
    const next = listing.subfolders.find(({ prefix }) => `${path}/`.startsWith(prefix));
    if (!next) return false;
    listing = await listFolder(root, next);
  }
  return listing.rules.only !== 'reincluded';
}

function describeFile(path: string, location: string, since: number): SourceFile | undefined {
  try {
    const stats = lstatSync(location);
    if (stats.isSymbolicLink()) return skippedFile(path, 'a symbolic link, which is never followed');
    const reason = stats.isFile() ? reasonToSkip(path, stats.size) : 'not a regular file';
    return reason ? skippedFile(path, reason) : { path, stamp: stampOf(stats, since) };
  } catch (error) {
    const reason = reasonOfUnlisted(path, error);
    return reason ? skippedFile(path, reason) : undefined;
  }
}

function reasonOfUnlisted(path: string, error: unknown): string | undefined {
  // Such a name comes out of a listing changed, and then seems not to exist.
  return reasonOfFailure(error) ?? (path.includes('\uFFFD') ? 'its name is not valid UTF-8' : undefined);
}

function leftOut(prefix: string, reason: string | undefined): Listing {
  return { files: reason ? [skippedFile(prefix.slice(0, -1), reason)] : [], subfolders: [] };
}

/** Its record depends on the reason alone, so writing to the file causes no update. */
function skippedFile(path: string, reason: string): SourceFile {
  // The path gets printed, where a line break or an escape code in it would do harm.
  return { path: path.replace(/\p{Cc}/gu, '\uFFFD'), stamp: reason, skipped: reason };
}
