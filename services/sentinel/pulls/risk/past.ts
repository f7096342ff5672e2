import { counted } from '../../../../contracts/operations/answer.ts';
import { type Factor, RISK_LEVELS } from '../../../../contracts/operations/pulls/review.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import { distinct, groupBy } from '../../../../graph/collections.ts';
import { authorsOf, dayOf } from '../../../../graph/history/authors.ts';
import type { Commit, History } from '../../../../graph/history/model.ts';
import { ownersOf } from '../../../../graph/ownership/owners.ts';
import type { Subject } from '../subject.ts';
import { shareOf } from './share.ts';

/** A commit's weight halves every 180 days, so this one is a year old. */
const WEIGHT_OF_A_YEAR = 0.25;
const HOT = { changes: 6, topShare: 0.1, fixes: 10 };
const MANY_OWNERS = 3;
const FIX = /\b(?:fix(?:e[sd])?|bug(?:fix)?|hotfix|regression|revert)\b(?!.*\b(?:typos?|lint|docs?|comments?)\b)/i;

/** A file is hot when it changed often in the last year, and more often than nine in ten of the product's. */
export function churnOf(subject: Subject, history: History): Factor {
  const name = 'churn';
  const paths = existingPaths(subject);
  if (paths.length === 0)
    return { name, level: 'low', summary: "none of the product's existing files changed.", evidence: [] };
  const lack = lackOf(history);
  if (lack) return { name, level: 'not_checked', summary: lack, evidence: [] };

  const recentOf = (path: string): Commit[] =>
    earlierChanges(subject, history, path).filter(({ weight }) => weight >= WEIGHT_OF_A_YEAR);
  const counts = [...history.files.keys()].filter(subject.isProduct).map((path) => recentOf(path).length);
  const bar = Math.max(HOT.changes, counts.sort((a, b) => b - a)[Math.floor(counts.length * HOT.topShare)] ?? 0);
  const hot = paths
    .map((path) => ({ path, recent: recentOf(path) }))
    .filter(({ recent }) => recent.length >= bar)
    .map((file) => ({ ...file, fixes: file.recent.filter(({ subject: text = '' }) => FIX.test(text)).length }))
    .sort((a, b) => b.recent.length - a.recent.length);
  const isFragile = hot.some(({ fixes, recent }) => fixes >= HOT.fixes && 2 * fixes > recent.length);
  return {
    name,
    level: isFragile ? 'high' : hot.length > 0 ? 'medium' : 'low',
    summary: `${shareOf(hot.length, paths.length, 'changed file')} had ${bar} or more commits in the last year.`,
    evidence: hot.map(({ path, recent, fixes }) => ({
      path,
      text: `${counted(recent.length, 'commit')}, ${fixes} of them called a fix, the last on ${dayOf(recent[0]!.time)}`,
    })),
  };
}

/** Each of these raises it: its authors are new to the code, some code has no owner, and many owners must agree. */
export async function ownershipOf(subject: Subject, history: History): Promise<Factor> {
  const name = 'ownership';
  const { comparison, change, isProduct } = subject;
  const all = comparison.files.map(({ patch }) => patch.from ?? patch.to!);
  // A change cannot name its own owners.
  const { byPath, path: file } = await ownersOf(comparison.before, all);
  const teams = groupBy([...byPath], ([, { owners }]) => owners.toSorted().join(' '));
  const unowned = (teams.get('') ?? []).map(([path]) => path).filter(isProduct);
  teams.delete('');

  const paths = existingPaths(subject);
  const emails = new Set(change?.commits.flatMap(({ email }) => email.toLowerCase() || []));
  const lack = lackOf(history) ?? (emails.size === 0 ? 'The authors of the change are not known.' : undefined);
  const pasts = (lack ? [] : paths).map((path) => ({
    path,
    authors: authorsOf(earlierChanges(subject, history, path)).sort((a, b) => b.commits - a.commits),
  }));
  const foreign = pasts.filter(
    ({ authors }) => authors.length > 0 && !authors.some(({ email }) => emails.has(email.toLowerCase())),
  );
  const signs = [2 * foreign.length > paths.length, unowned.length > 0, teams.size >= MANY_OWNERS].filter(
    Boolean,
  ).length;

  const owners = distinct([...byPath.values()].flatMap((each) => each.owners));
  const parts = [
    byPath.size === 0
      ? 'no CODEOWNERS file was read'
      : owners.length > 0
        ? `${file} names ${oneLine(owners.join(', '))}`
        : `${file} names nobody`,
    unowned.length > 0 && `${counted(unowned.length, 'file has', 'files have')} no owner`,
    paths.length > 0 &&
      (lack?.replace(/^./, (first) => first.toLowerCase()).replace(/\.$/, '') ??
        (foreign.length === 0
          ? 'its authors have worked on each changed file before'
          : `its authors are new to ${shareOf(foreign.length, paths.length, 'changed file')}`)),
  ];
  return {
    name,
    level: lack && paths.length > 0 && signs === 0 ? 'not_checked' : RISK_LEVELS[Math.min(signs, 2)]!,
    summary: `${parts.filter(Boolean).join('; ')}.`,
    evidence: [
      ...foreign.map(({ path, authors: [first] }) => ({
        path,
        text: `was changed most by ${first!.name}, in ${counted(first!.commits, 'commit')} up to ${first!.last}`,
      })),
      ...unowned.map((path) => ({ path, text: 'has no owner' })),
      ...[...teams].map(([team, files]) => ({ path: files[0]![0], text: `is owned by ${oneLine(team)}` })),
    ],
  };
}

/** Newest first, without the commits of the change itself. */
export function earlierChanges({ change }: Subject, history: History, path: string): Commit[] {
  const changes = (history.files.get(path) ?? history.committedFile(path))?.changes ?? [];
  return changes.filter(({ id }) => !change?.commits.some((own) => own.id === id));
}

/** By the name that the index knows. */
function existingPaths({ edits, isProduct, context }: Subject): string[] {
  const paths = edits.flatMap(({ file: { patch } }) =>
    patch.from === undefined ? [] : patch.to !== undefined && context.tree.file(patch.to) ? patch.to : patch.from,
  );
  return distinct(paths).filter(isProduct);
}

function lackOf({ gaps }: History): string | undefined {
  const gap = gaps.find(({ kind }) => kind !== 'limit' && kind !== 'partial');
  // The cause may quote git, and a review may be posted.
  return gap?.kind === 'unavailable' ? 'The history could not be read.' : gap?.text;
}
