import { readdir } from 'node:fs/promises';
import { finishGit, type GitCall, GitFailure } from '../../../adapters/git/process.ts';

const CHECK_SECONDS = 300;

/** Whether a fetch of `revision` may have failed because of the mirror. It reads every object, and asks no remote. */
export async function isDamaged({ folder, signal }: GitCall, revision: string): Promise<boolean> {
  const run = (...command: string[]): Promise<Buffer> => finishGit({ folder, signal }, command, CHECK_SECONDS);
  try {
    const format = String(await run('rev-parse', '--show-object-format')).trim();
    if (format !== (revision.length > 40 ? 'sha256' : 'sha1')) return true;
    if ((await readdir(folder, { recursive: true })).some((path) => path.endsWith('.lock'))) return true;
    await run('fsck', '--no-dangling', '--no-progress');
    return false;
  } catch (error) {
    return error instanceof GitFailure;
  }
}
