import { hash } from 'node:crypto';
import { hostname } from 'node:os';
import { basename } from 'node:path';
import { diffAgainst } from '../../adapters/git/diff.ts';
import { runGit } from '../../adapters/git/run.ts';
import { workIn } from '../../adapters/git/work.ts';
import type { Client } from '../../client/index.ts';
import { pathsOf, partsOf } from '../../graph/access/diff.ts';
import { isJunkPath, reasonToSkip } from '../../graph/file-kinds.ts';

type Input = Record<string, unknown>;

/** More than any file has. */
const WHOLE_FILES = 1_000_000;
/** It leaves room in a request for JSON's escapes. */
const MOST_BYTES = 5_000_000;

/** Adds to a question about intent what a platform cannot see: which worktree it is, and the work in it. */
export async function withWork(client: Client, root: string, name: string, input: Input): Promise<Input> {
  const worktree =
    (input.worktree as string | undefined) ??
    `${basename(root).slice(0, 100)}-${hash('sha256', `${hostname()} ${root}`).slice(0, 8)}`;
  if (name === 'list_alignment_checks' || input.diff !== undefined) return { ...input, worktree };
  const base = input.base as string | undefined;
  const branch = (await runGit(root, ['symbolic-ref', '-q', '--short', 'HEAD'])).output.trim() || undefined;
  if (name === 'declare_intent') {
    const start = (await workIn(root, { base: base ?? 'HEAD' })).base;
    return {
      branch,
      ...input,
      worktree,
      base: start,
      diff: base === undefined ? await diffOf(root, start, 0) : undefined,
    };
  }

  const { intent } =
    input.goal === undefined
      ? await client.call('list_alignment_checks', { repo: input.repo as string, worktree })
      : {};
  const work = await workIn(root, { base, start: intent });
  // The platform may have indexed another commit, which whole files do not depend on.
  const whole = await diffOf(root, work.base, WHOLE_FILES);
  return {
    branch,
    commits: work.messages.join('\n\n').slice(0, 100_000),
    ...input,
    // A goal that was declared for another branch must not be found.
    worktree: work.isStartLost ? `${worktree} ${branch ?? 'detached'}`.slice(0, 200) : worktree,
    base: work.base,
    diff: Buffer.byteLength(whole) <= MOST_BYTES ? whole : await diffOf(root, work.base, 3),
  };
}

/** Of a file that no index holds, such as a secret or a lockfile, only the name leaves this machine. */
async function diffOf(root: string, base: string, contextLines: number): Promise<string> {
  const isIndexed = (path: string): boolean => !isJunkPath(path) && !reasonToSkip(path, 0);
  const parts = partsOf(await diffAgainst(root, base, isIndexed, contextLines));
  return parts.map((part) => (pathsOf(part)?.every(isIndexed) ? part : part.replace(/(?<=\n)@@ [^]*/, ''))).join('');
}
