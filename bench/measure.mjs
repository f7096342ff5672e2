import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, readdirSync } from 'node:fs';
import { promisify } from 'node:util';

export async function milliseconds(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share + 0.5)];
}

/** Runs a command, and samples the resident memory of it and its descendants. Only Linux gives a figure for that. */
export async function timeAndMemory(command, words, options) {
  const start = performance.now();
  const child = spawn(command, words, { ...options, stdio: ['ignore', 'ignore', 'inherit'] });
  let peak = 0;
  const sampler = setInterval(() => (peak = Math.max(peak, residentKibibytes(child.pid))), 50);
  const [status] = await once(child, 'close');
  clearInterval(sampler);
  if (status !== 0) throw new Error(`${command} ${words.join(' ')} exited with ${status}`);
  return { seconds: (performance.now() - start) / 1000, mebibytes: peak / 1024 };
}

/** The processor time of a process with its ended children, or of this one's children alone. Linux counts it in tens. */
export function processorMilliseconds(pid) {
  if (process.platform !== 'linux') return NaN;
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  const ofChildren = (Number(stat[13]) + Number(stat[14])) * 10;
  if (pid === process.pid) return ofChildren;
  return ofChildren + (Number(stat[11]) + Number(stat[12])) * 10;
}

/** The same for a process and all that it has started, whether they have ended or not. */
export function familyMilliseconds(pid) {
  try {
    return childrenOf(pid).reduce((sum, child) => sum + familyMilliseconds(child), processorMilliseconds(pid));
  } catch {
    // The process has ended, or this is not Linux.
    return 0;
  }
}

export async function outputOf(command, words, options) {
  const running = promisify(execFile)(command, words, { ...options, maxBuffer: 2 ** 29 - 24 });
  running.child.stdin.end(options.input);
  return (await running).stdout;
}

export function printTable(title, rows) {
  const text = (value) => (typeof value === 'number' ? value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0) : value);
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const lines = [columns, ...rows.map((row) => columns.map((column) => text(row[column] ?? '')))];
  const widths = lines[0].map((_, column) => Math.max(...lines.map((line) => line[column].length)));
  console.log(`\n${title}`);
  for (const line of lines)
    console.log(
      line
        .map((cell, column) => cell.padEnd(widths[column]))
        .join('  ')
        .trimEnd(),
    );
}

function residentKibibytes(pid) {
  try {
    const own = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0);
    return childrenOf(pid).reduce((sum, child) => sum + residentKibibytes(child), own);
  } catch {
    // The process has ended, or this is not Linux.
    return 0;
  }
}

function childrenOf(pid) {
  return readdirSync(`/proc/${pid}/task`).flatMap((task) =>
    readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').split(' ').filter(Boolean),
  );
}
