import { trackedPaths } from '../../../adapters/git/checkout.ts';
import { additionOf, DIFF_FLAGS, withoutFilters } from '../../../adapters/git/diff.ts';
import { forkFrom } from '../../../adapters/git/merge-base.ts';
import type { Mirror } from '../../../adapters/git/mirror.ts';
import { entriesOf, gitOutput, type ReadGit } from '../../../adapters/git/run.ts';
import { CodeatlasError } from '../../../contracts/errors.ts';
import type { Change } from '../../../contracts/pulls.ts';
import type { FileRecord } from '../../../contracts/repository.ts';
import { SETTINGS_FILE } from '../../../contracts/repository-settings.ts';
import { partsOf, pathsOf } from '../../../graph/access/diff.ts';
import { reasonToSkip } from '../../../graph/file-kinds.ts';
import { fileNameOf } from '../../../graph/tree.ts';
import { isRuleName } from '../working-tree/rules.ts';
import { textDiffAgainst } from '../working-tree/text-diff.ts';
import { type BaseRules, rulesAt } from './base-rules.ts';

const MOST_COMMITS = 250;
/** The index may hold another version of a file than either side, and whole files do not depend on it. */
const WHOLE_FILES = '--unified=1000000';

/** The work in a checkout since it left `base`. The index shows its result. */
export async function changeInCheckout(root: string, records: readonly FileRecord[], base: string): Promise<Change> {
  const [{ tip, mergeBase }, filters] = await Promise.all([forkFrom(root, base), withoutFilters(root)]);
  const git: ReadGit = (command) => gitOutput(root, ['--literal-pathspecs', ...command], filters);
  const statuses = new Map(records.map(({ path, status }) => [path, status]));
  const isRead = (path: string): boolean => (statuses.get(path) ?? 'skipped') !== 'skipped';
  const [rules, commits] = await Promise.all([rulesAt(git, tip), commitsIn(git, 'HEAD', [tip, mergeBase])]);
  const isReadAtBase = async (path: string): Promise<boolean> =>
    !statuses.has(path) && !reasonToSkip(path, 0) && (await rules.admits(path));
  const diff = await textDiffAgainst(root, mergeBase, {
    isWanted: isRead,
    isRead: (path) => isRead(path) || isReadAtBase(path),
  });

  const hidden = new Set<string>();
  if (partsOf(diff).some((part) => pathsOf(part)?.some((path) => isRuleName(fileNameOf(path))))) {
    for (const path of await trackedPaths(root)) if (await isReadAtBase(path)) hidden.add(path);
  }
  const correction = [...hidden].map((path) => additionOf(root, path)).join('');
  return {
    mergeBase,
    diff,
    correction,
    leftOut: [],
    settings: await rules.read(SETTINGS_FILE),
    commits,
  };
}

/** The same between two commits of a remote, whose index shows `indexed`. */
export async function changeInMirror(
  mirror: Mirror,
  indexed: string,
  { base, head = 'HEAD' }: { base: string; head?: string },
): Promise<Change> {
  const [tip, last] = [(await mirror.resolve(indexed, base)).commit, (await mirror.resolve(indexed, head)).commit];
  const mergeBase = await mirror.mergeBase(tip, last);
  if (!mergeBase) throw new CodeatlasError('invalid_input', `${base} shares no history with ${head}`);
  const git = await mirror.readerAt(indexed);
  const rules = await rulesAt(git, tip);
  const diffOf = async (from: string, to: string, ...flags: string[]): ReturnType<typeof admitted> =>
    admitted(await git(['diff-tree', '-r', ...DIFF_FLAGS, ...flags, from, to, '--']), rules);
  return {
    mergeBase,
    head: last,
    indexed,
    ...(await diffOf(mergeBase, last, WHOLE_FILES)),
    correction: last === indexed ? '' : (await diffOf(indexed, tip)).diff,
    settings: await rules.read(SETTINGS_FILE),
    commits: await commitsIn(git, last, [tip]),
  };
}

async function admitted(diff: string, rules: BaseRules): Promise<Pick<Change, 'diff' | 'leftOut'>> {
  const result = { diff: '', leftOut: [] as string[] };
  for (const part of partsOf(diff)) {
    const paths = pathsOf(part) ?? [];
    if (paths.length === 0 || (await Promise.all(paths.map(rules.admits))).includes(true)) result.diff += part;
    else result.leftOut.push(paths.at(-1)!);
  }
  return result;
}

async function commitsIn(git: ReadGit, head: string, without: string[]): Promise<Change['commits']> {
  const flags = ['-z', '--no-show-signature', '--no-merges', '--root', '--name-only', '--no-renames'];
  const format = ['--format=%H%n%aE%n%B', `--max-count=${MOST_COMMITS}`];
  const log = await git(['log', ...flags, ...format, head, ...without.map((commit) => `^${commit}`), '--']);
  const commits: Change['commits'] = [];
  for (const entry of entriesOf(log)) {
    const [, id, email, message] = /^([\da-f]{40,64})\n(.*)\n([^]*)/.exec(entry) ?? [];
    if (id) commits.unshift({ id, email: email!, message: message!.trim(), paths: [] });
    else commits[0]!.paths.push(entry.replace(/^\n/, ''));
  }
  // In a shallow clone a merge may show no parents, so it is also known by the subject that hosts give it.
  return commits.filter(({ message }) => !/^Merge (?:[\da-f]{40,} into|branch ')/.test(message));
}
