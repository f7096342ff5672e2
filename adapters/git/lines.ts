import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { CodeatlasError } from '../../contracts/errors.ts';
import { unquoted } from '../../contracts/git-names.ts';
import type { LinesHistory, LinesQuestion } from '../../contracts/history.ts';
import { withoutFilters } from './diff.ts';
import { gitOutput, type ReadGit } from './run.ts';

/** Keeps the command line within what Windows takes. */
const MAX_IGNORED = 400;
// Only a line feed ends one of git's lines. A name or a subject may hold what else `^` and `.` take for an end.
const HUNK = /\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g;
const BLAMED = /([\da-f]{40,64}) \d+ (\d+) (\d+)(?=\n)[^]*?\nfilename ([^\n]*)\n/gy;

/** An uncommitted edit: `added` lines from line `start` of the working tree took the place of `removed` lines. */
interface Edit {
  start: number;
  added: number;
  removed: number;
}

/** The blame of lines, and the commits that changed them. With `root`, they are lines of that working tree. */
export async function historyOfLines(
  git: ReadGit,
  revision: string,
  { path, start, end, ignored, follows }: LinesQuestion,
  root?: string,
): Promise<LinesHistory> {
  const uncommitted = { blame: [{ start, end }], ...(follows && { commits: [] }) };
  const committed = root === undefined ? { path, edits: [] } : await committedState(root, revision, path);
  if (!committed) return uncommitted;
  const [first, last] = [edgeBefore(committed.edits, start, 'first'), edgeBefore(committed.edits, end, 'last')];
  if (first > last) return uncommitted;

  const range = `-L${first},${last}`;
  const skips = ignored.slice(0, MAX_IGNORED).map((id) => `--ignore-rev=${id}`);
  const blaming = ['blame', '--incremental', '--no-textconv', '--no-ignore-revs-file', '-w', '-M', ...skips, range];
  const logging = 'log -s -M --format=%H --no-merges --no-show-signature --no-follow --no-textconv --no-ext-diff';
  const [blamed, logged] = await Promise.all([
    git([...blaming, ...(follows ? ['-C'] : []), revision, '--', committed.path]),
    follows ? git([...logging.split(' '), `${range}:${committed.path}`, revision, '--']) : undefined,
  ]);

  const origins = originsOf(blamed);
  const blame: LinesHistory['blame'] = [];
  for (let line = start; line <= end; line++) {
    const isEdited = committed.edits.some((edit) => covers(edit, line));
    const origin = isEdited ? undefined : origins.get(edgeBefore(committed.edits, line, 'first'));
    const run = blame.at(-1);
    if (run && run.origin === origin) run.end = line;
    else blame.push({ start: line, end: line, ...(origin && { origin }) });
  }
  const movedFrom = committed.path === path ? undefined : committed.path;
  return { blame, movedFrom, ...(logged !== undefined && { commits: logged.match(/^[\da-f]{40,64}$/gm) ?? [] }) };
}

/** The file's name in the commit, and what was edited since. A new file has neither. */
async function committedState(
  root: string,
  revision: string,
  path: string,
): Promise<{ path: string; edits: Edit[] } | undefined> {
  const settings = await withoutFilters(root);
  const git = (...command: string[]): Promise<string> => gitOutput(root, ['--literal-pathspecs', ...command], settings);
  const diff = (...flags: string[]): Promise<string> =>
    git('diff-index', '-M', '--no-ext-diff', '--no-textconv', ...flags);
  let before = path;
  if (!(await git('ls-tree', revision, '--', path))) {
    for (let folder = posix.dirname(path); folder !== '.'; folder = posix.dirname(folder)) {
      if (existsSync(join(root, folder, '.git')))
        throw new CodeatlasError('unavailable', `${folder} is a submodule; index it by itself`);
    }
    const moves = await diff('-z', '--name-status', '--diff-filter=R', revision, '--');
    const move = [...moves.matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g)].find(([, , to]) => to === path);
    if (!move) return undefined;
    before = move[1]!;
  }
  const patch = await diff('-U0', '--text', '--ignore-cr-at-eol', revision, '--', before, path);
  const edits = Array.from(patch.matchAll(HUNK), ([, , removed = '1', start, added = '1']) => ({
    // A hunk that adds nothing names the line before it.
    start: Number(start) + Number(added === '0'),
    added: Number(added),
    removed: Number(removed),
  }));
  return { path: before, edits };
}

/** The committed line for a line of the working tree. For an edited line, it is an end of what the edit replaced. */
function edgeBefore(edits: readonly Edit[], line: number, edge: 'first' | 'last'): number {
  let shift = 0;
  for (const edit of edits) {
    if (line < edit.start) break;
    if (covers(edit, line)) return edit.start + shift + (edge === 'first' ? 0 : edit.removed - 1);
    shift += edit.removed - edit.added;
  }
  return line + shift;
}

function covers({ start, added }: Edit, line: number): boolean {
  return line >= start && line < start + added;
}

/** By line. Lines of one commit and file share one object. */
function originsOf(output: string): Map<number, { commit: string; path: string }> {
  const shared = new Map<string, { commit: string; path: string }>();
  const origins = new Map<number, { commit: string; path: string }>();
  for (const [, commit, start, count, name] of output.matchAll(BLAMED)) {
    const key = commit! + name;
    if (!shared.has(key)) shared.set(key, { commit: commit!, path: unquoted(name!) });
    for (let step = 0; step < Number(count); step++) origins.set(Number(start) + step, shared.get(key)!);
  }
  return origins;
}
