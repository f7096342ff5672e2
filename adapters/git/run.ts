import { execFile } from 'node:child_process';
import { devNull } from 'node:os';
import { dirname } from 'node:path';
import { CodeatlasError } from '../../contracts/errors.ts';

export const LARGEST_OUTPUT_MEGABYTES = 256;

// A repository's own configuration can name programs, and reading a repository must never run them.
export const SAFE_SETTINGS = {
  'core.fsmonitor': 'false',
  'core.hooksPath': devNull,
  'core.quotePath': 'false',
  'protocol.allow': 'never',
};

// Git sets these for hooks, where they would lead every command to the hook's repository.
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|PREFIX|NAMESPACE|DIFF_OPTS)$/;
// A trace can hold request headers, and git's helpers have no use for our own secrets.
const TELLING_VARIABLES = /^(GIT_TRACE|GIT_CURL_VERBOSE|CODEATLAS_)/;

/** Gives the output of a command that only reads and must succeed, in a checkout or in a mirror. */
export type ReadGit = (command: string[], input?: string) => Promise<string>;

export interface GitResult {
  succeeded: boolean;
  output: string;
  /** The first line that git printed on standard error. */
  complaint: string;
}

/** Runs a git command that only reads, in the checkout whose root is `root`. It takes no locks and fetches nothing. */
export function runGit(
  root: string,
  command: string[],
  settings: Record<string, string> = {},
  input?: string,
): Promise<GitResult> {
  const environment: NodeJS.ProcessEnv = { ...gitEnvironment(), GIT_CEILING_DIRECTORIES: dirname(root) };
  const flags = Object.entries({ ...SAFE_SETTINGS, ...settings }).flatMap(([key, value], index) => {
    // `-c` would cut a key at its first `=`, and the repository chooses the names of its filters.
    if (!key.includes('=')) return ['-c', `${key}=${value}`];
    environment[`CODEATLAS_GIT_SETTING_${index}`] = value;
    return [`--config-env=${key}=CODEATLAS_GIT_SETTING_${index}`];
  });
  const options = { env: environment, maxBuffer: LARGEST_OUTPUT_MEGABYTES * 2 ** 20, windowsHide: true };
  return new Promise((resolve, reject) => {
    const child = execFile('git', ['-C', root, ...flags, ...command], options, (error, output, errors) => {
      if (error?.code === 'ENOENT') resolve({ succeeded: false, output: '', complaint: 'git is not installed' });
      else if (error?.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') {
        reject(new CodeatlasError('limit_exceeded', `git ${command[0]} gave more than ${LARGEST_OUTPUT_MEGABYTES} MB`));
      } else if (error && typeof error.code !== 'number') {
        reject(new CodeatlasError('unavailable', `git ${command[0]} did not finish: ${error.signal ?? error.code}`));
      } else resolve({ succeeded: !error, output, complaint: errors.split('\n', 1)[0]!.replace(/^fatal: /, '') });
    });
    // A broken pipe shows as the end of the process.
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** In it, git reaches no remote and asks no question. */
export function gitEnvironment(): NodeJS.ProcessEnv {
  const isInherited = (name: string): boolean => !REPOSITORY_VARIABLES.test(name) && !TELLING_VARIABLES.test(name);
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => isInherited(name))),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: '',
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
  };
}

/** The output of a command that must succeed. */
export async function gitOutput(
  root: string,
  command: string[],
  settings?: Record<string, string>,
  input?: string,
): Promise<string> {
  const { succeeded, output, complaint } = await runGit(root, command, settings, input);
  if (!succeeded) throw new CodeatlasError('unavailable', `git ${command[0]} failed in ${root}: ${complaint}`);
  return output;
}

/** Splits the output of a command that was given `-z`. */
export function entriesOf(output: string): string[] {
  return output.split('\0').slice(0, -1);
}
