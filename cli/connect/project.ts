import { dirname, relative } from 'node:path';
import { runGit } from '../../adapters/git/run.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import { isTooWide, realFolder, rootOf } from '../../services/ingest/roots.ts';
import { about, followed, isWithin } from './user-file.ts';

/** The checkout around a folder, or else the folder. The home folder and what holds it are no project. */
export function projectAround(folder: string): string | undefined {
  const root = rootOf(realFolder(folder, {}), []);
  return isTooWide(root) ? undefined : root;
}

export async function mayBeCommitted(project: string, path: string): Promise<boolean> {
  return !(await runGit(project, ['check-ignore', '--quiet', '--', path])).succeeded;
}

/** The user's own links are followed, but a repository must not choose a file outside itself for us to write. */
export async function refuseCommittedLink(project: string, path: string): Promise<void> {
  const target = about(path, () => followed(path));
  if (!isWithin(project, path) || isWithin(project, target)) return;
  const names = [path, dirname(path)].map((each) => relative(project, each).replaceAll('\\', '/')).filter(Boolean);
  const { output } = await runGit(project, ['ls-files', '--stage', '--', ...names]);
  if (output.split('\n').some((line) => line.startsWith('120000') && names.includes(line.split('\t')[1]!))) {
    throw new CodeatlasError('invalid_input', `${path}: a committed link leads out of the project, to ${target}`);
  }
}
