import type { ChangeKind } from '../../contracts/history.ts';
import { LIST_PROMISORS, type ReadGit } from './run.ts';

const RENAME_CANDIDATES = 2000;

export interface Commit {
  id: string;
  time: number;
  /** Before the mailmap. */
  author: string;
  subject: string;
  changes: { kind: ChangeKind; path: string; from?: string }[];
}

export interface Ancestry {
  /** Newest first, without merges. */
  ids: string[];
  isShallow: boolean;
  isPartial: boolean;
  isCut: boolean;
}

export async function ancestryOf(git: ReadGit, revision: string, limit: number): Promise<Ancestry> {
  const [listing, shallow, promisors] = await Promise.all([
    git(['rev-list', '--date-order', '--parents', '--no-merges', `--max-count=${limit + 1}`, revision, '--']),
    git(['rev-parse', '--is-shallow-repository']),
    git(LIST_PROMISORS).catch(() => ''),
  ]);
  const isShallow = shallow.trim() === 'true';
  const rows = listing.split('\n').slice(0, -1);
  // Where a shallow clone ends, a commit seems to have written every file.
  const kept = rows.slice(0, limit).filter((row) => !isShallow || row.includes(' '));
  return {
    ids: kept.map((row) => row.split(' ', 1)[0]!),
    isShallow,
    isPartial: promisors !== '',
    isCut: rows.length > limit,
  };
}

/** Unlike `git log`, this command takes neither its format nor a program from the repository's settings. */
export async function readCommits(git: ReadGit, ids: readonly string[], isPartial: boolean): Promise<Commit[]> {
  const output = await git(
    [
      ...'diff-tree --stdin -r -z --root --always --name-status --no-ext-diff --no-textconv'.split(' '),
      isPartial ? '-M100%' : '-M',
      `-l${RENAME_CANDIDATES}`,
      // Git would take any empty file that goes for any that comes.
      '--no-rename-empty',
      '--encoding=UTF-8',
      '--format=%H %at%n%an <%ae>%n%s',
    ],
    linesOf(ids),
  );
  const commits: Commit[] = [];
  const fields = output.split('\0');
  for (let place = 0; place < fields.length - 1;) {
    const field = fields[place++]!.trimStart();
    if (field.length > 'R100'.length) {
      const [head, author = '', subject = ''] = field.split('\n');
      const [id, time] = head!.split(' ');
      commits.push({ id: id!, time: Number(time) || 0, author, subject, changes: [] });
    } else if (field[0] === 'R') {
      commits
        .at(-1)!
        .changes.push({ kind: field === 'R100' ? '=' : 'R', from: fields[place++], path: fields[place++]! });
    } else {
      commits.at(-1)!.changes.push({ kind: field === 'A' || field === 'D' ? field : 'M', path: fields[place++]! });
    }
  }
  return commits;
}

/** Each commit in a format of `git log`, by id. The mailmap is that of `revision`. */
export async function formatCommits(
  git: ReadGit,
  revision: string,
  ids: readonly string[],
  format: string,
): Promise<Map<string, string>> {
  if (ids.length === 0) return new Map();
  const command = ['rev-list', '--no-walk=unsorted', '--stdin', '--encoding=UTF-8', `--format=%x00%H%x00${format}%x00`];
  const output = await git(['-c', `mailmap.blob=${revision}:.mailmap`, ...command], linesOf(ids));
  return new Map(Array.from(output.matchAll(/\0(\w+)\0([^\0]*)\0/g), ([, id, text]) => [id!, text!]));
}

export async function ignoredRevisions(git: ReadGit, revision: string): Promise<string[]> {
  const text = await git(['cat-file', 'blob', `${revision}:.git-blame-ignore-revs`]).catch(() => '');
  return Array.from(text.matchAll(/^[^\S\n]*([\da-f]{40,64})\b/gim), ([, id]) => id!.toLowerCase());
}

function linesOf(ids: readonly string[]): string {
  return `${ids.join('\n')}\n`;
}
