import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { entriesOf, gitOutput, gitValue, runGit } from './run.ts';

export interface Checkout {
  revision?: string;
  branch?: string;
  /** The ignore files outside the tree, in rising precedence. They need not exist. */
  excludeFiles: string[];
  ignoreCase: boolean;
  /** While none of these files changes, neither does anything above, nor the list of tracked paths. */
  stateFiles: string[];
}

/** Gives nothing when git is missing, or does not accept `root` as the root of a checkout. */
export async function inspectCheckout(root: string): Promise<Checkout | undefined> {
  const [head, configuration] = await Promise.all([
    runGit(root, ['rev-parse', '--git-dir', '--git-common-dir', 'HEAD', '--symbolic-full-name', 'HEAD', '--']),
    runGit(root, ['config', '-z', '--get-regexp', String.raw`^core\.(excludesfile|ignorecase)$`]),
  ]);
  const [ownFolder, commonFolder, revision, headName] = head.output.split('\n');
  if (!ownFolder || !commonFolder) return undefined;
  // Before the first commit only the folders are printed.
  const reference = head.succeeded ? headName! : ((await gitValue(root, 'symbolic-ref', '-q', 'HEAD')) ?? '');
  const settings = new Map(entriesOf(configuration.output).map((entry) => entry.split('\n', 2) as [string, string]));
  const userFolder = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git');
  const userExcludes = settings.get('core.excludesfile')?.replace(/^~(?=\/)/, homedir) ?? join(userFolder, 'ignore');
  const excludeFiles = [resolve(root, userExcludes), resolve(root, commonFolder, 'info/exclude')];
  return {
    revision: head.succeeded ? revision : undefined,
    branch: /^refs\/heads\/(.+)/.exec(reference)?.[1],
    excludeFiles,
    ignoreCase: settings.get('core.ignorecase') === 'true',
    stateFiles: [
      ...['HEAD', 'index', 'reftable/tables.list'].map((name) => resolve(root, ownFolder, name)),
      ...[reference, 'packed-refs', 'reftable/tables.list', 'config'].map((name) => resolve(root, commonFolder, name)),
      ...excludeFiles,
      process.env.GIT_CONFIG_GLOBAL ?? join(homedir(), '.gitconfig'),
      join(userFolder, 'config'),
    ],
  };
}

/** The files and submodules in git's index. */
export async function trackedPaths(root: string): Promise<string[]> {
  return entriesOf(await gitOutput(root, ['ls-files', '-z']));
}

/** The commit that the history of `HEAD` starts from. */
export function firstCommit(root: string): Promise<string | undefined> {
  return gitValue(root, 'rev-list', '--first-parent', '--max-parents=0', 'HEAD', '--');
}

/** The URL or folder of `origin`, without credentials. It is empty when there is none. */
export async function originOf(root: string): Promise<string> {
  const url = (await gitValue(root, 'remote', 'get-url', 'origin')) ?? '';
  return url.replace(/^([\w+]+:\/\/)[^/]*@/, '$1');
}

export async function hasCommit(root: string, commit: string): Promise<boolean> {
  return (await runGit(root, ['cat-file', '-e', commit])).succeeded;
}
