import { execFile } from 'node:child_process';
import { devNull } from 'node:os';
import { dirname } from 'node:path';
import { CodeatlasError } from '../../contracts/errors.ts';

export const LARGEST_OUTPUT_MEGABYTES = 256;

// A repository's own configuration can name programs, and reading a repository must never run them.
const SAFE_SETTINGS = { 'core.fsmonitor': 'false', 'core.hooksPath': devNull, 'protocol.allow': 'never' };
// A user's choice of these would change what we parse, most of them even in commands that are meant for scripts.
const OUTPUT_SETTINGS = {
  'core.bigFileThreshold': '512m',
  'core.quotePath': 'false',
  'diff.algorithm': 'myers',
  'diff.orderFile': '/dev/null',
  'diff.renameLimit': '1000',
  'diff.suppressBlankEmpty': 'false',
  'i18n.logOutputEncoding': 'UTF-8',
};

// Git sets these for hooks, where they would lead every command to the hook's repository.
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|PREFIX|NAMESPACE)$/;
// These change what a command means. With GIT_CONFIG, `git config` would not see the filters that other commands run.
const MEANING_VARIABLES = /^GIT_(CONFIG|DIFF_OPTS|\w+_PATHSPECS)$/;
// A trace can hold request headers, and git's helpers have no use for our own secrets.
const TELLING_VARIABLES = /^(GIT_TRACE|GIT_CURL_VERBOSE|CODEATLAS_)/;

const NAMES_AN_OBJECT = /\b[\da-f]{40,64}\b/;
/** It succeeds only in a partial clone. */
export const LIST_PROMISORS = ['config', '--get-regexp', String.raw`^(remote\..*\.promisor|extensions\.partialclone)$`];

/** Gives the output of a command that only reads and must succeed, in a checkout or in a mirror. */
export type ReadGit = (command: string[], input?: string) => Promise<string>;

export interface GitResult {
  succeeded: boolean;
  output: string;
  /** The line of standard error that says why git failed. */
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
  const flags = settingFlags(settings, environment);
  const options = { env: environment, maxBuffer: LARGEST_OUTPUT_MEGABYTES * 2 ** 20, windowsHide: true };
  return new Promise((resolve, reject) => {
    const child = execFile('git', ['-C', root, ...flags, ...command], options, (error, output, errors) => {
      if (error?.code === 'ENOENT') resolve({ succeeded: false, output: '', complaint: 'git is not installed' });
      else if (error?.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') {
        reject(new CodeatlasError('limit_exceeded', `git ${command[0]} gave more than ${LARGEST_OUTPUT_MEGABYTES} MB`));
      } else if (error && typeof error.code !== 'number') {
        reject(new CodeatlasError('unavailable', `git ${command[0]} did not finish: ${error.signal ?? error.code}`));
      } else resolve({ succeeded: !error, output, complaint: reasonIn(errors) });
    });
    // A broken pipe shows as the end of the process.
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** Git's flags for our own settings and for `settings`. Some values go into `environment`. */
export function settingFlags(settings: Record<string, string>, environment: NodeJS.ProcessEnv): string[] {
  return Object.entries({ ...SAFE_SETTINGS, ...OUTPUT_SETTINGS, ...settings }).flatMap(([key, value], index) => {
    // `-c` would cut a key at its first `=`, and the repository chooses the names of its filters. A header is a secret,
    // and other users can read a process's arguments.
    if (!key.includes('=') && key !== 'http.extraHeader') return ['-c', `${key}=${value}`];
    environment[`CODEATLAS_GIT_SETTING_${index}`] = value;
    return [`--config-env=${key}=CODEATLAS_GIT_SETTING_${index}`];
  });
}

/** In it, git reaches no remote and asks no question. */
export function gitEnvironment(): NodeJS.ProcessEnv {
  const isInherited = (name: string): boolean =>
    ![REPOSITORY_VARIABLES, MEANING_VARIABLES, TELLING_VARIABLES].some((names) => names.test(name));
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
  if (succeeded) return output;
  const name = command.find((word) => /^[a-z][a-z-]+$/.test(word));
  const isLacking = NAMES_AN_OBJECT.test(complaint) && (await runGit(root, LIST_PROMISORS)).succeeded;
  const advice = isLacking
    ? '. This is a partial clone: run `git fetch --refetch --no-filter` to get what it lacks'
    : '';
  throw new CodeatlasError('unavailable', `git ${name} failed in ${root}: ${complaint}${advice}`);
}

/** The trimmed output of a command whose failure means that there is no such thing. */
export async function gitValue(root: string, ...command: string[]): Promise<string | undefined> {
  const { succeeded, output } = await runGit(root, command);
  return succeeded ? output.trim() : undefined;
}

/** Splits the output of a command that was given `-z`. */
export function entriesOf(output: string): string[] {
  return output.split('\0').slice(0, -1);
}

function reasonIn(errors: string): string {
  const reason = /^fatal: (.*)/m.exec(errors)?.[1] ?? /^(?!hint: |warning: ).+/m.exec(errors)?.[0];
  return reason ?? '';
}
