import { spawn, spawnSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';

const KEPT_CHARACTERS = 4000;
/** A process that left its group may hold the pipes open for ever. */
const DRAIN_MILLISECONDS = 200;

export interface Ended {
  status: number | null;
  /** The end of both streams. */
  output: string;
}

/** Runs a program without a shell. When it ends, or `signal` fires, so does everything that it started. */
export function runProcess(
  [program, ...words]: readonly string[],
  { cwd, env, signal, outputFile }: { cwd: string; env: NodeJS.ProcessEnv; signal: AbortSignal; outputFile?: string },
): Promise<Ended> {
  if (signal.aborted) return Promise.resolve({ status: null, output: '' });
  const isWindows = process.platform === 'win32';
  // Tests have no business with Codeatlas's tokens and keys.
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('CODEATLAS_'));
  const child = spawn(program!, words, {
    cwd,
    env: { ...Object.fromEntries(inherited), NO_COLOR: '1', ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: !isWindows,
    windowsHide: true,
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-KEPT_CHARACTERS)));
  }
  if (outputFile) child.stdout.on('data', (text: string) => appendFileSync(outputFile, text));
  const endAll = (): void => {
    try {
      if (!isWindows) process.kill(-child.pid!, 'SIGKILL');
      else if (child.exitCode === null) spawnSync('taskkill', ['/pid', String(child.pid), '/t', '/f']);
    } catch {
      // None is left.
    }
  };
  signal.addEventListener('abort', endAll);
  process.on('exit', endAll);
  return new Promise<Ended>((resolve) => {
    child.on('error', ({ message }) => resolve({ status: null, output: message }));
    child.on('close', (status) => resolve({ status, output }));
    child.on('exit', () => {
      endAll();
      setTimeout(() => [child.stdout, child.stderr].forEach((stream) => stream.destroy()), DRAIN_MILLISECONDS).unref();
    });
  }).finally(() => {
    signal.removeEventListener('abort', endAll);
    process.off('exit', endAll);
  });
}
