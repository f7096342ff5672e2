import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { statOf } from '../../services/ingest/working-tree/disk.ts';

/** The PATH of a program that was started from the Dock or a launcher, and so by no shell. */
export const DESKTOP_PATH = '/usr/bin:/bin:/usr/sbin:/sbin';

/** They move Codeatlas's files, and a program that no shell started lacks them. */
const PLACE_VARIABLES = ['CODEATLAS_CONFIG', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME'];
/** It is on the PATH only during `npm run` and `npx`. */
const PASSING_FOLDER = /node_modules[\\/]\.bin/;

/** Starts this copy of Codeatlas without a PATH, a shell or a `.cmd` file. */
export function ownCommand(): [node: string, script: string] {
  // A link such as Homebrew's outlives the version that it leads to. Those of fnm go with their terminal.
  const link = programsOnPath('node').find(
    (path) => !path.includes('fnm_multishells') && realpathSync(path) === realpathSync(process.execPath),
  );
  return [link ?? process.execPath, createRequire(import.meta.url).resolve('#dist/codeatlas.cjs')];
}

/** What `ownCommand` needs in order to find the same files and programs as this process. */
export function ownVariables(): Record<string, string> {
  const places = PLACE_VARIABLES.flatMap((name) => (process.env[name] ? [[name, resolve(process.env[name])]] : []));
  const lacksGit = process.platform !== 'win32' && programsOnPath('git', DESKTOP_PATH).length === 0;
  const [git] = lacksGit ? programsOnPath('git') : [];
  return { ...Object.fromEntries(places), ...(git && { PATH: `${dirname(git)}:${DESKTOP_PATH}` }) };
}

export function packageFolder(): string {
  return dirname(dirname(ownCommand()[1]));
}

/** Never from the current folder, where a repository could have put one. */
export function programsOnPath(name: string, path = process.env.PATH ?? ''): string[] {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd', '.bat'] : [''];
  return path
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !PASSING_FOLDER.test(folder))
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .filter((file) => statOf(file)?.isFile());
}
