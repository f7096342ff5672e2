import { type Dirent, lstatSync, readdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { GARBLED_NAME, reasonToSkip, SYMBOLIC_LINK } from '../../../graph/file-kinds.ts';
import { skippedFile, type SourceFile } from '../source.ts';
import { readRuleFile, reasonOfFailure, stampOf } from './disk.ts';
import {
  enterFolder,
  type FolderRules,
  judgeEntry,
  openCheckout,
  ROOT_RULES,
  isRuleName,
  type RuleSource,
  rulesOfSubfolder,
} from './rules.ts';

/** What one folder directly holds for the index. */
export interface Listing {
  /** Absent when the folder is left out as a whole. */
  rules?: FolderRules;
  files: SourceFile[];
  subfolders: FolderRules[];
  /** The paths of its entries that can change the rules. */
  ruleFiles?: string[];
}

export type FolderEntry = Pick<Dirent, 'name' | 'isFile' | 'isDirectory'>;

/** Where the entries are: on a disk, or in a commit. */
export interface Tree extends RuleSource {
  /** Gives nothing for a file that is gone. */
  describe(path: string): SourceFile | undefined;
}

/** `known` are the folder's rules from an earlier listing, when no rule file has changed since. */
export async function listFolder(root: string, inherited: FolderRules, known?: FolderRules): Promise<Listing> {
  const { prefix } = inherited;
  const top = root.endsWith(sep) ? root : root + sep;
  let entries: Dirent[];
  try {
    entries = readdirSync(top + prefix, { withFileTypes: true });
  } catch (error) {
    const reason = reasonOfUnlisted(prefix, error);
    if (!prefix) throw new CodeatlasError('not_found', `The folder ${root} ${reason ?? 'no longer exists'}`);
    return leftOut(prefix, reason);
  }
  const since = Date.now();
  const tree: Tree = {
    readRules: (path) => readRuleFile(join(root, path)),
    openCheckout: (folder) => openCheckout(root, folder),
    describe: (path) => describeFile(path, top + path, since),
  };
  return chooseEntries(tree, inherited, entries, known);
}

/** Applies the rules to the entries of one folder. */
export async function chooseEntries(
  tree: Tree,
  inherited: FolderRules,
  entries: readonly FolderEntry[],
  known?: FolderRules,
): Promise<Listing> {
  const { prefix } = inherited;
  const rules = known ?? (await enterFolder(tree, inherited, entries));
  if (!rules || 'skipped' in rules) return leftOut(prefix, rules?.skipped);

  const listing: Listing = { rules, files: [], subfolders: [] };
  for (const entry of entries) {
    const { name } = entry;
    if (isRuleName(name)) (listing.ruleFiles ??= []).push(prefix + name);
    if (entry.isDirectory()) {
      const subfolder = await rulesOfSubfolder(rules, name);
      if (subfolder) listing.subfolders.push(subfolder);
      continue;
    }
    const judgement = judgeEntry(rules, name, false);
    if (judgement === 'out' || (judgement === 'tracked' && !(await rules.checkout!.tracks(prefix + name)))) continue;
    const file = tree.describe(prefix + name);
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

export function describeFile(path: string, location: string, since: number): SourceFile | undefined {
  try {
    const stats = lstatSync(location);
    if (stats.isSymbolicLink()) return skippedFile(path, SYMBOLIC_LINK);
    const reason = stats.isFile() ? reasonToSkip(path, stats.size) : 'not a regular file';
    return reason ? skippedFile(path, reason) : { path, stamp: stampOf(stats, since) };
  } catch (error) {
    const reason = reasonOfUnlisted(path, error);
    return reason ? skippedFile(path, reason) : undefined;
  }
}

function reasonOfUnlisted(path: string, error: unknown): string | undefined {
  // Such a name comes out of a listing changed, and then seems not to exist.
  return reasonOfFailure(error) ?? (path.includes('\uFFFD') ? GARBLED_NAME : undefined);
}

function leftOut(prefix: string, reason: string | undefined): Listing {
  return { files: reason ? [skippedFile(prefix.slice(0, -1), reason)] : [], subfolders: [] };
}
