import { join } from 'node:path';
import { type Checkout, inspectCheckout, trackedPaths } from '../../../adapters/git/checkout.ts';
import { pathsOutsideSparseCheckout } from '../../../adapters/git/sparse.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { SETTINGS_FILE } from '../../../contracts/repository-settings.ts';
import { PAGES_MANIFEST } from '../../../contracts/pages.ts';
import { globWithSlashes, requireLegible } from '../../../contracts/text.ts';
import { isJunk, JUNK_MARKERS } from '../../../graph/file-kinds.ts';
import { readRuleFile } from './disk.ts';
import { Patterns } from './patterns.ts';
import type { Scope } from './scope.ts';

const OWN_IGNORE_FILES = ['.cmsignore', '.codeatlasignore'];
/** What people also call our files. Notepad adds the `.txt`. */
const LIKE_SETTINGS = /^\.?codeatlas\.ya?ml(?:\.txt)?$/i;
const LIKE_IGNORE_FILE = /^\.(?:cms|codeatlas)ignore(?:\.txt)?$/i;
/** `go mod vendor` writes it beside the copies of a module's dependencies. */
const GO_VENDOR_LIST = 'modules.txt';
/** Only a pattern for every name matches it: it has more bytes than a row of `?` would ask for. */
const ANY_NAME = '\u{10FFFD}'.repeat(16);
const VERSION_CONTROL = new Set(['.git', '.hg', '.svn', '.jj']);

/** MSBuild writes to these folders beside a project file. */
const DOTNET_PROJECT = '.csproj';
const DOTNET_OUTPUT = '/bin/\n/obj/';
const RULE_NAMES = new Set([
  '.git',
  '.gitignore',
  PAGES_MANIFEST,
  ...OWN_IGNORE_FILES,
  SETTINGS_FILE,
  ...JUNK_MARKERS,
  GO_VENDOR_LIST,
]);

/** A change to such an entry can change what is indexed anywhere below its folder. */
export function isRuleName(name: string): boolean {
  return (
    RULE_NAMES.has(name) || name.endsWith(DOTNET_PROJECT) || LIKE_SETTINGS.test(name) || LIKE_IGNORE_FILE.test(name)
  );
}

/** All that decides which entries of one folder are indexed. */
export interface FolderRules {
  /** The folder with its last slash, or nothing for the root. */
  prefix: string;
  scope?: Scope;
  own: Patterns;
  git: Patterns;
  checkout?: TrackedCheckout;
  /** The folder is left out, and is entered only for its tracked files, or only for what a `!pattern` names. */
  only?: 'tracked' | 'reincluded';
  /** A `!pattern` names this very folder. */
  reincluded?: boolean;
  /** Files that only leaving out their whole folder can hide. */
  keeps?(path: string): boolean;
}

export interface TrackedCheckout extends Checkout {
  /** Takes a file, a submodule, or a folder with its last slash. */
  tracks(path: string): Promise<boolean>;
  outsideSparse?: string[];
}

export interface RuleSource {
  /** The text of an ignore or settings file, if there is one at this path. */
  readRules(path: string): string | undefined | Promise<string | undefined>;
  openCheckout(prefix: string): Promise<TrackedCheckout | undefined>;
}

export const ROOT_RULES: FolderRules = { prefix: '', own: Patterns.NONE, git: Patterns.NONE };

/**
 * Adds what a folder's own entries say to the rules that it inherits. Gives nothing when they show it to be junk, and a
 * reason when it is skipped as a whole.
 */
export async function enterFolder(
  source: RuleSource,
  inherited: FolderRules,
  entries: readonly { name: string; isFile(): boolean }[],
): Promise<FolderRules | { skipped: string } | undefined> {
  if (!entries.some(({ name }) => isRuleName(name))) return inherited;
  const { prefix } = inherited;
  const found = new Map(entries.filter(({ name }) => RULE_NAMES.has(name)).map((entry) => [entry.name, entry]));
  const read = async (name: string): Promise<string | undefined> =>
    found.has(name) ? source.readRules(prefix + name) : undefined;
  const rules = { ...inherited };

  const isJunkFolder =
    [...JUNK_MARKERS].some((name) => found.has(name)) ||
    (found.has(GO_VENDOR_LIST) && /(?:^|\/)vendor\/$/.test(prefix));
  const isSeparate = found.has('.git') && rules.checkout && !(await isTrackedFolder(rules.checkout, prefix));
  if (prefix && !rules.reincluded && (isJunkFolder || isSeparate)) {
    if (rules.own.reincludesBelow(prefix)) rules.only = 'reincluded';
    else return isJunkFolder ? undefined : { skipped: 'a separate git checkout; index it by itself' };
  }
  const checkout = found.has('.git') && (await source.openCheckout(prefix));
  if (checkout) {
    rules.checkout = checkout;
    rules.git = checkout.excludeFiles.reduce(
      (git, file) => git.with(prefix, readRuleFile(file), checkout.ignoreCase),
      Patterns.NONE,
    );
    if (rules.only === 'tracked') rules.only = undefined;
  }
  // Git does not follow a link to a .gitignore either.
  if (found.get('.gitignore')?.isFile())
    rules.git = rules.git.with(prefix, await read('.gitignore'), rules.checkout?.ignoreCase);
  if (entries.some(({ name }) => name.endsWith(DOTNET_PROJECT))) rules.own = rules.own.with(prefix, DOTNET_OUTPUT);
  refuseMisnamed(prefix, entries, found);
  rules.own = rules.own.with(prefix, await read(PAGES_MANIFEST));
  for (const name of OWN_IGNORE_FILES) {
    const text = requireLegible((await read(name)) ?? '', prefix + name);
    rules.own = rules.own.with(prefix, globWithSlashes(text).replace(/^(!?)\.\//gm, '$1/'));
  }
  const settings = prefix ? undefined : await read(SETTINGS_FILE);
  if (settings) rules.scope = (await import('./scope.ts')).parseScope(requireLegible(settings, SETTINGS_FILE));
  return rules;
}

/** Passing over such a file would index, or send to a model, what it was written to keep out. */
function refuseMisnamed(
  prefix: string,
  entries: readonly { name: string }[],
  found: ReadonlyMap<string, unknown>,
): void {
  for (const { name } of entries) {
    const meant = LIKE_IGNORE_FILE.test(name)
      ? name.toLowerCase().replace('.txt', '')
      : !prefix && LIKE_SETTINGS.test(name) && SETTINGS_FILE;
    if (meant && !found.has(meant))
      throw new CodeatlasError('invalid_input', `${prefix}${name} is not read under that name; rename it to ${meant}`);
  }
}

/** `tracked` means that the entry is in only if git tracks it, which takes a while to find out. */
export function judgeEntry(rules: FolderRules, name: string, isFolder: boolean): 'in' | 'out' | 'tracked' {
  const path = rules.prefix + name + (isFolder ? '/' : '');
  // Other services read it from the graph, and no rule may hide that it opts out of models.
  if (path === SETTINGS_FILE) return 'in';
  if (!isFolder && rules.keeps?.(path) && !isLeftOutWhole(rules)) return 'in';
  if (VERSION_CONTROL.has(name) || rules.scope?.(path) === false) return 'out';
  const own = rules.own.verdict(path);
  if (own) return own === 'included' ? 'in' : 'out';
  if (rules.only === 'reincluded') return 'out';
  const git = rules.only ? 'excluded' : rules.git.verdict(path);
  if (git === 'included') return 'in';
  if (isJunk(name, isFolder)) return 'out';
  if (!git) return 'in';
  return rules.checkout ? 'tracked' : 'out';
}

/** `fixtures/*` does not match the folder, but means all of it. */
function isLeftOutWhole({ prefix, own, only }: FolderRules): boolean {
  return only === 'reincluded' || (prefix !== '' && own.verdict(prefix + ANY_NAME) === 'excluded');
}

/** The rules that a subfolder inherits, or nothing when no file in it can be indexed. */
export async function rulesOfSubfolder(rules: FolderRules, name: string): Promise<FolderRules | undefined> {
  const prefix = `${rules.prefix}${name}/`;
  const judgement = judgeEntry(rules, name, true);
  let only: FolderRules['only'];
  if (judgement === 'tracked' && (await isTrackedFolder(rules.checkout!, prefix))) only = 'tracked';
  else if (judgement !== 'in') {
    if (VERSION_CONTROL.has(name) || !rules.own.reincludesBelow(prefix)) return undefined;
    only = 'reincluded';
  }
  const reincluded = rules.own.verdict(prefix) === 'included';
  const git = rules.git.inside(prefix);
  // `!out/` is also meant to undo `out/*`, which matches any name in the folder but not the folder.
  const undoesGit = reincluded && git.verdict(prefix + ANY_NAME) === 'excluded';
  const { scope, checkout, keeps } = rules;
  return {
    prefix,
    keeps,
    scope,
    checkout,
    only,
    reincluded,
    own: rules.own.inside(prefix),
    git: undoesGit ? Patterns.NONE : git,
  };
}

async function isTrackedFolder(checkout: TrackedCheckout, prefix: string): Promise<boolean> {
  return (await checkout.tracks(prefix)) || checkout.tracks(prefix.slice(0, -1));
}

export async function openCheckout(root: string, prefix: string): Promise<TrackedCheckout | undefined> {
  const folder = join(root, prefix.slice(0, -1));
  const [checkout, outside] = await Promise.all([inspectCheckout(folder), pathsOutsideSparseCheckout(folder)]);
  let tracked: Promise<Set<string>> | undefined;
  const tracks = async (path: string): Promise<boolean> => {
    tracked ??= trackedPaths(folder).then(withFolders);
    return (await tracked).has(path.slice(prefix.length));
  };
  return checkout && { ...checkout, tracks, outsideSparse: outside.map((path) => prefix + path) };
}

function withFolders(paths: string[]): Set<string> {
  const all = new Set(paths);
  for (const path of paths) {
    for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
      const folder = path.slice(0, end + 1);
      if (all.has(folder)) break;
      all.add(folder);
    }
  }
  return all;
}
