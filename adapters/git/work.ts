import type { Start, Work, WorkQuestion } from '../../contracts/alignment.ts';
import { emptyTree, requireCheckout, startingPoint } from './diff.ts';
import { entriesOf, runGit } from './run.ts';

const MOST_COMMITS = 50;
const MAIN_BRANCHES = ['main', 'master'];

type LookUp = (...words: string[]) => Promise<string | undefined>;

/** Where the work in a checkout began, and what its commits say. */
export async function workIn(root: string, question: WorkQuestion): Promise<Work> {
  requireCheckout(root);
  const lookUp: LookUp = async (...words) => {
    const { succeeded, output } = await runGit(root, words);
    return succeeded ? output.trim() : undefined;
  };
  const { base, isStartLost = false } =
    question.base === undefined
      ? await baseOf(root, lookUp, question.start)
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

async function baseOf(root: string, lookUp: LookUp, start?: Start): Promise<{ base: string; isStartLost?: boolean }> {
  const [head, reference, listing] = await Promise.all([
    lookUp('rev-parse', '--verify', '--quiet', 'HEAD'),
    lookUp('symbolic-ref', '-q', 'HEAD'),
    lookUp(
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
  const fork = (others.length > 0 && (await lookUp('merge-base', 'HEAD', ...others))) || head;
  if (!start) return { base: fork };

  // After an amend or a rebase, the commit that it started on is no ancestor any more.
  const common = /^[\da-f]+$/.test(start.revision!) ? await lookUp('merge-base', start.revision!, 'HEAD') : undefined;
  if (!common || (common !== start.revision && branch !== start.branch)) return { base: fork, isStartLost: true };
  // What a rebase brought in from the main branch is not this work.
  const isRebased = !isOnMain && fork !== head && (await lookUp('merge-base', common, fork)) === common;
  return { base: isRebased ? fork : common };
}
