import type { Start, Work, WorkQuestion } from '../../contracts/alignment.ts';
import { emptyTree, requireCheckout, startingPoint } from './diff.ts';
import { entriesOf, gitValue, runGit } from './run.ts';

const MOST_COMMITS = 50;
const MAIN_BRANCHES = ['main', 'master'];

/** Where the work in a checkout began, and what its commits say. */
export async function workIn(root: string, question: WorkQuestion): Promise<Work> {
  requireCheckout(root);
  const { base, isStartLost = false } =
    question.base === undefined
      ? await baseOf(root, question.start)
      : { base: await startingPoint(root, question.base) };
  const range = ['HEAD', `^${base}`, '--'];
  const flags = ['-z', '--no-show-signature', '--format=%P%n%B', '--first-parent', `--max-count=${MOST_COMMITS}`];
  const commits = entriesOf((await runGit(root, ['log', ...flags, ...range])).output).map((entry) => {
    const [parents, ...message] = entry.split('\n');
    return { isMerge: parents!.includes(' '), message: message.join('\n').trim() };
  });
  return {
    base,
    messages: commits.flatMap(({ isMerge, message }) => (isMerge ? [] : message)).reverse(),
    hasMerges: commits.some(({ isMerge }) => isMerge),
    isStartLost,
  };
}

async function baseOf(root: string, start?: Start): Promise<{ base: string; isStartLost?: boolean }> {
  const [head, reference, listing] = await Promise.all([
    gitValue(root, 'rev-parse', '--verify', '--quiet', 'HEAD'),
    gitValue(root, 'symbolic-ref', '-q', 'HEAD'),
    gitValue(
      root,
      'for-each-ref',
      '--format=%(refname) %(symref)',
      'refs/remotes/origin/HEAD',
      ...MAIN_BRANCHES.flatMap((name) => [`refs/heads/${name}`, `refs/remotes/origin/${name}`]),
    ),
  ]);
  if (!head || (start && !start.revision)) return { base: await emptyTree(root) };
  const branch = reference?.replace('refs/heads/', '');
  const mains = listing?.split(/\s+/).filter(Boolean) ?? [];
  const isOnMain = mains.some((name) => name === reference || name === `refs/remotes/origin/${branch}`);
  // On the main branch, the work is what has not been pushed.
  const others = isOnMain ? mains.filter((name) => name.startsWith('refs/remotes/')) : mains;
  const fork = (others.length > 0 && (await gitValue(root, 'merge-base', 'HEAD', ...others))) || head;
  if (!start) return { base: fork };

  // After an amend or a rebase, the commit that it started on is no ancestor any more.
  const common = /^[\da-f]+$/.test(start.revision!)
    ? await gitValue(root, 'merge-base', start.revision!, 'HEAD')
    : undefined;
  if (!common || (common !== start.revision && branch !== start.branch)) return { base: fork, isStartLost: true };
  // What a rebase brought in from the main branch is not this work.
  const isRebased = !isOnMain && fork !== head && (await gitValue(root, 'merge-base', common, fork)) === common;
  return { base: isRebased ? fork : common };
}
