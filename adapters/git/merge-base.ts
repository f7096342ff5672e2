import { CodeatlasError } from '../../contracts/errors.ts';
import { commitNamed, requireCheckout } from './diff.ts';
import { gitValue, runGit } from './run.ts';

/** The tip of `base`, and where `HEAD` left it. It fetches nothing, and never takes the tip for the merge base. */
export async function forkFrom(root: string, base: string): Promise<{ tip: string; mergeBase: string }> {
  requireCheckout(root);
  const isShallow = async (): Promise<boolean> =>
    (await gitValue(root, 'rev-parse', '--is-shallow-repository')) === 'true';
  const refuse = async (problem: string): Promise<never> => {
    const branch = base.replace(/^origin\//, '');
    const wanted = /^(?!HEAD$|[\da-f]{7,}$)\w[\w./-]*$/.test(branch) ? ` ${branch}:refs/remotes/origin/${branch}` : '';
    const advice = `. This is a shallow clone: run \`git fetch --unshallow origin${wanted}\` first`;
    throw new CodeatlasError('invalid_input', problem + ((await isShallow()) ? advice : ''));
  };

  // A checkout in CI has no branch of its own.
  const tip = (await commitNamed(root, base)) ?? (await commitNamed(root, `origin/${base}`));
  if (!tip) return refuse(`${JSON.stringify(base)} is not a commit, branch or tag of ${root}`);
  const mergeBase = await gitValue(root, 'merge-base', tip, 'HEAD');
  if (mergeBase) return { tip, mergeBase };

  // A shallow clone hides the parents of its oldest commits, although each commit still names them.
  const oldest = await gitValue(root, 'rev-list', '--max-parents=0', '--max-count=20', 'HEAD', '--');
  for (const commit of oldest?.split('\n') ?? []) {
    const [header] = ((await gitValue(root, 'cat-file', 'commit', commit)) ?? '').split('\n\n', 1);
    for (const [, parent] of header!.matchAll(/^parent ([\da-f]+)$/gm)) {
      if ((await runGit(root, ['merge-base', '--is-ancestor', parent!, tip])).succeeded)
        return { tip, mergeBase: parent! };
    }
  }
  return refuse(`${base} shares no history with HEAD`);
}
