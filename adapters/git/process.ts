import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { CodeatlasError } from '../../contracts/errors.ts';
import { basicAuthOf, type Endpoint, withoutSecrets } from './access.ts';
import { gitEnvironment, LARGEST_OUTPUT_MEGABYTES, settingFlags } from './run.ts';

const STALL_SECONDS = 60;
const KEPT_ERROR_CHARACTERS = 64_000;

export interface GitCall {
  /** A bare repository. */
  folder: string;
  signal: AbortSignal;
  /** The only remote that the command can reach. */
  endpoint?: Endpoint;
}

/** Git ran, and failed. Another attempt may succeed. */
export class GitFailure extends Error {}

/** The output of a command that must succeed within `seconds`. */
export async function finishGit(call: GitCall, command: string[], seconds: number, input?: string): Promise<Buffer> {
  const limit = new AbortController();
  const timer = setTimeout(
    () => limit.abort(new Error(`git ${command[0]} took more than ${seconds} s`)),
    seconds * 1000,
  );
  const { child, ended } = startGit({ ...call, signal: AbortSignal.any([call.signal, limit.signal]) }, command);
  const chunks: Buffer[] = [];
  let size = 0;
  child.stdin.end(input);
  child.stdout.on('data', (chunk: Buffer) => {
    if ((size += chunk.length) <= LARGEST_OUTPUT_MEGABYTES * 2 ** 20) chunks.push(chunk);
    else
      limit.abort(
        new CodeatlasError('limit_exceeded', `git ${command[0]} gave more than ${LARGEST_OUTPUT_MEGABYTES} MB`),
      );
  });
  await ended.finally(() => clearTimeout(timer));
  return Buffer.concat(chunks);
}

/** Starts git on a repository of our own. `ended` fails with the signal's reason, or with what git complained of. */
export function startGit(
  { folder, signal, endpoint }: GitCall,
  command: string[],
): { child: ChildProcessWithoutNullStreams; ended: Promise<void> } {
  signal.throwIfAborted();
  const credential = endpoint?.credential;
  const settings = {
    // A redirect would lead past the allow-list, and take the credentials along.
    'http.followRedirects': 'false',
    'http.lowSpeedLimit': '1',
    'http.lowSpeedTime': String(STALL_SECONDS),
    'gc.autoDetach': 'false',
    ...(credential && {
      'credential.helper': '',
      'http.extraHeader': `Authorization: Basic ${basicAuthOf(credential)}`,
    }),
  };
  const env: NodeJS.ProcessEnv = {
    ...gitEnvironment(),
    GIT_DIR: folder,
    GIT_ALLOW_PROTOCOL: endpoint ? `https:http:ssh${endpoint.address.scheme === 'file' ? ':file' : ''}` : '',
    GCM_INTERACTIVE: 'never',
  };
  const flags = settingFlags(settings, env);
  // In a group of its own, ssh has no terminal to ask on, and one signal ends git's helpers too.
  const detached = process.platform !== 'win32';
  const child = spawn('git', [...flags, ...command], { env, detached, windowsHide: true });
  const stop = (): void => {
    try {
      process.kill(detached ? -child.pid! : child.pid!);
    } catch {
      // It has just ended.
    }
  };
  signal.addEventListener('abort', stop);
  let errors = '';
  child.stderr.setEncoding('utf8').on('data', (text) => (errors = (errors + text).slice(-KEPT_ERROR_CHARACTERS)));
  // A broken pipe shows as the end of the process.
  child.stdin.on('error', () => {});
  const ended = new Promise<void>((resolve, reject) => {
    child.on('error', (error: NodeJS.ErrnoException) =>
      reject(new Error(error.code === 'ENOENT' ? 'git is not installed' : `git did not start: ${error.code}`)),
    );
    child.on('close', (status, killer) => {
      signal.removeEventListener('abort', stop);
      if (signal.aborted) reject(signal.reason);
      else if (status === 0) resolve();
      else
        reject(new GitFailure(complaintOf(withoutSecrets(errors, credential)) || `git ended with ${killer ?? status}`));
    });
  });
  return { child, ended };
}

function complaintOf(errors: string): string {
  const lines =
    errors
      .replaceAll('\0', '')
      .match(/\S.*/g)
      ?.filter((line) => !/^(?:hint|warning):/i.test(line)) ?? [];
  const telling = lines.slice(0, lines.findIndex((line) => line.startsWith('fatal: ')) + 1 || undefined).slice(-2);
  return telling
    .map((line) => line.replace(/^(?:fatal|error): /, '').trim())
    .join('; ')
    .replace(/:\/\/[^/\s]*@/g, '://')
    .slice(0, 500);
}
