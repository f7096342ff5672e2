import { hash } from 'node:crypto';
import { hostname } from 'node:os';
import { basename } from 'node:path';
import { forkFrom } from '../../adapters/git/merge-base.ts';
import { gitValue } from '../../adapters/git/run.ts';
import { workIn } from '../../adapters/git/work.ts';
import type { Client } from '../../client/index.ts';
import { pathsOf, partsOf } from '../../graph/access/diff.ts';
import { isJunkPath, reasonToSkip } from '../../graph/file-kinds.ts';
import { maskSecrets } from '../../languages/secrets.ts';
import { indexableIn } from '../../services/ingest/working-tree/indexable.ts';
import { textDiffAgainst } from '../../services/ingest/working-tree/text-diff.ts';
import { outgoingDiff } from './outgoing-diff.ts';

type Input = Record<string, unknown>;

/** More than any file has. */
const WHOLE_FILES = 1_000_000;
/** It leaves room in a request for JSON's escapes. */
const MOST_BYTES = 5_000_000;

/** Adds to a question about intent what a platform cannot see: which worktree it is, and the work in it. */
export async function withWork(client: Client, root: string, name: string, given: Input): Promise<Input> {
  const isIndexable = indexableIn(root);
  const input = { ...given };
  for (const field of ['goal', 'commits'])
    if (typeof input[field] === 'string') input[field] = maskSecrets(input[field], '');
  if (typeof input.diff === 'string') input.diff = await outgoingDiff(input.diff, isIndexable);
  const worktree =
    (input.worktree as string | undefined) ??
    `${basename(root).slice(0, 100)}-${hash('sha256', `${hostname()} ${root}`).slice(0, 8)}`;
  if (name === 'list_alignment_checks' || input.diff !== undefined) return { ...input, worktree };
  const base = input.base as string | undefined;
  const branch = await gitValue(root, 'symbolic-ref', '-q', '--short', 'HEAD');
  if (name === 'declare_intent') {
    const start = (await workIn(root, { base: base ?? 'HEAD' })).base;
    return {
      branch,
      ...input,
      worktree,
      base: start,
      diff: base === undefined ? await diffOf(root, start, isIndexable) : undefined,
    };
  }

  const isReview = name === 'review_change';
  if (isReview && (base === undefined || input.head !== undefined)) return input;
  const { intent } =
    input.goal === undefined && !isReview
      ? await client.call('list_alignment_checks', { repo: input.repo as string, worktree })
      : {};
  const work = await workIn(root, { base: isReview ? (await forkFrom(root, base!)).mergeBase : base, start: intent });
  return {
    branch,
    commits: maskSecrets(work.messages.join('\n\n'), '').slice(0, 100_000),
    ...input,
    // A goal that was declared for another branch must not be found.
    worktree: work.isStartLost ? `${worktree} ${branch ?? 'detached'}`.slice(0, 200) : worktree,
    base: work.base,
    diff: await diffOf(root, work.base, isIndexable),
  };
}

/** The work since `base`. An untracked file that no index would hold is no part of it. */
async function diffOf(root: string, base: string, isIndexable: (path: string) => Promise<boolean>): Promise<string> {
  const mayBeIndexed = (path: string): boolean => !isJunkPath(path) && !reasonToSkip(path, 0);
  const parts = partsOf(
    await textDiffAgainst(root, base, { isWanted: mayBeIndexed, isRead: isIndexable, contextLines: WHOLE_FILES }),
  );
  const kept = await Promise.all(
    parts.map(async (part) => {
      const isUntracked = /^.*\nnew file mode \d+\n(?!index )/.test(part);
      return !isUntracked || (await isIndexable(pathsOf(part)![0]!)) ? part : '';
    }),
  );
  // The platform may have indexed another commit, which whole files do not depend on.
  const whole = await outgoingDiff(kept.join(''), isIndexable);
  return Buffer.byteLength(whole) <= MOST_BYTES ? whole : outgoingDiff(kept.join(''), isIndexable, 3);
}
