import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { afterAll } from 'vitest';
import { eventually } from './eventually.ts';

export { eventually };
export { freePort } from '../../scripts/stack/free-port.mjs';

const running = new Set();
afterAll(() => Promise.all([...running].map(({ stop }) => stop('SIGKILL'))));

/** For `skipIf`. */
export function lacks(programs, what) {
  const missing = programs.filter((program) => spawnSync(program, ['--help'], { stdio: 'ignore' }).error);
  return missing.length > 0 && skipped(what, `${missing.join(', ')} must be on the PATH`);
}

/** Says what is left out and why. In CI nothing may be left out. */
export function skipped(what, reason) {
  const message = `${what} did NOT run: ${reason}. See "Checking the files" in docs/deployment.md.`;
  if (process.env.CI) throw new Error(message);
  process.stderr.write(`${message}\n`);
  return true;
}

/** What a program prints. It must succeed. */
export async function outputOf(program, args, options = {}) {
  try {
    return (await promisify(execFile)(program, args, { maxBuffer: 1e8, ...options })).stdout;
  } catch (error) {
    throw new Error(`${error.message}${error.stdout ?? ''}`, { cause: error });
  }
}

/** A program that runs until it is stopped, or until the test file ends. */
export function startProgram(program, args, options = {}) {
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text));
  const ended = once(child, 'exit').then(([status]) => status);
  const started = {
    output: () => output,
    stop: (signal = 'SIGTERM') => (child.kill(signal), ended),
    /** Tries `check` until it passes. A failure shows what the program printed. */
    until: (check) =>
      Promise.race([
        eventually(check),
        ended.then((status) => Promise.reject(new Error(`It ended with ${status}.`))),
      ]).catch((error) => {
        throw new Error(`${program} ${args.join(' ')}: ${error.message}\n${output.slice(-3000)}`);
      }),
  };
  running.add(started);
  return started;
}
