import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CodeatlasError } from '../../contracts/errors.ts';
import { entriesOf, gitOutput, gitValue, runGit } from './run.ts';

export const DIFF_FLAGS = ['--patch', '--find-renames', '--no-ext-diff', '--no-textconv', '--ignore-submodules=dirty'];

/**
 * The unified diff of the working tree against `base`, or against the merge base when `base` is a branch. Untracked
 * files that `isWanted` accepts appear as added.
 */
export async function diffAgainst(
  root: string,
  base: string = 'HEAD',
  isWanted: (untrackedPath: string) => boolean = () => true,
  contextLines = 3,
): Promise<string> {
  requireCheckout(root);
  const [start, settings, untracked] = await Promise.all([
    startingPoint(root, base),
    withoutFilters(root),
    gitOutput(root, ['ls-files', '-z', '--others', '--exclude-standard']),
  ]);
  // Unlike `git diff`, this command never refreshes the index, and no setting changes its format.
  const tracked = await gitOutput(
    root,
    ['diff-index', ...DIFF_FLAGS, `--unified=${contextLines}`, start, '--'],
    settings,
  );
  const added = entriesOf(untracked).filter(isWanted);
  return tracked + added.map((path) => additionOf(root, path)).join('');
}

export function requireCheckout(root: string): void {
  if (!existsSync(join(root, '.git'))) {
    throw new CodeatlasError('invalid_input', `${root} is not a git checkout, so it has no revision to compare with`);
  }
}

export async function startingPoint(root: string, base: string): Promise<string> {
  const commit = await commitNamed(root, base);
  if (!commit) {
    // Before the first commit, everything is new.
    const nothing = await emptyTree(root);
    if (base === 'HEAD' || base === nothing) return nothing;
    throw new CodeatlasError('invalid_input', `${JSON.stringify(base)} is not a commit, branch or tag of ${root}`);
  }
  const reference = await gitValue(root, 'rev-parse', '--symbolic-full-name', base);
  if (!/^refs\/(heads|remotes)\//.test(reference ?? '')) return commit;
  const mergeBase = await gitValue(root, 'merge-base', commit, 'HEAD');
  if (mergeBase) return mergeBase;
  throw new CodeatlasError(
    'invalid_input',
    `${base} shares no history with HEAD; in a shallow clone, fetch more of it`,
  );
}

export async function commitNamed(root: string, name: string): Promise<string | undefined> {
  const verified = (text: string): Promise<string | undefined> =>
    gitValue(root, 'rev-parse', '--verify', '--quiet', text);
  // A search such as `:/text` would tell what the messages say, also to a caller who may not read them.
  const object = /^[^-^:\0][^\0]*$/.test(name) && !name.includes('^{/') && (await verified(name));
  const commit = object && (await verified(`${object}^{commit}`));
  return commit && /^[\da-f]+$/.test(commit) ? commit : undefined;
}

export async function emptyTree(root: string): Promise<string> {
  const nothing = process.platform === 'win32' ? 'NUL' : '/dev/null';
  return (await gitOutput(root, ['hash-object', '-t', 'tree', '--no-filters', nothing])).trim();
}

/** Git has no switch for all filters, so each one that is configured is emptied by name. */
export async function withoutFilters(root: string): Promise<Record<string, string>> {
  const { output } = await runGit(root, ['config', '-z', '--name-only', '--get-regexp', String.raw`^filter\.`]);
  return Object.fromEntries(entriesOf(output).map((key) => [key, '']));
}

/** Git could write this part itself only after adding the file to an index. */
export function additionOf(root: string, path: string): string {
  const file = join(root, path);
  if (!lstatSync(file, { throwIfNoEntry: false })?.isFile()) return '';
  const [before, after] = [`a/${path}`, `b/${path}`].map((name) =>
    /["\\\p{Cc}]/u.test(name) ? JSON.stringify(name) : name,
  );
  const header = `diff --git ${before} ${after}\nnew file mode 100644\n`;
  const text = readFileSync(file, 'utf8');
  if (!text) return header;
  if (text.includes('\0')) return `${header}Binary files /dev/null and ${after} differ\n`;
  const lines = text.replace(/\n$/, '').split('\n');
  const ending = text.endsWith('\n') ? '' : '\\ No newline at end of file\n';
  return `${header}--- /dev/null\n+++ ${after}\n@@ -0,0 +1,${lines.length} @@\n+${lines.join('\n+')}\n${ending}`;
}
