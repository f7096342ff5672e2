import { once } from 'node:events';
import type { Events } from '../contracts/bus.ts';

/** The target of the question is unknown or ambiguous. */
export const EXIT_MISSED = 1;
export const EXIT_FAILED = 2;

const CLEAR_LINE = '\r\x1b[K';
const PROGRESS_INTERVAL_MILLISECONDS = 80;
const PHASES = { scan: 'Scanning', parse: 'Parsing', link: 'Linking', write: 'Writing' };

let progressShownAt = 0;

/** Prints an answer, and waits for a slow reader so that pages do not pile up in memory. */
export async function print(text: string): Promise<void> {
  if (!writeLine(process.stdout, text)) await once(process.stdout, 'drain');
}

/** Prints what is meant for a person and not for the next program in a pipe. */
export function printNote(text: string): void {
  writeLine(process.stderr, text);
}

export function showProgress({ repository, phase, done, total }: Events['progress']): void {
  showStatus(`${PHASES[phase]} ${repository.name}${total ? ` ${done}/${total}` : ''}`);
}

/** Shows one terminal line, which the next output replaces. */
export function showStatus(line: string): void {
  if (Date.now() - progressShownAt < PROGRESS_INTERVAL_MILLISECONDS) return;
  progressShownAt = Date.now();
  process.stderr.write(CLEAR_LINE + withoutControls(line).slice(0, (process.stderr.columns || 80) - 1));
}

function writeLine(stream: NodeJS.WriteStream, text: string): boolean {
  if (progressShownAt) process.stderr.write(CLEAR_LINE);
  progressShownAt = 0;
  const shown = stream.isTTY ? withoutControls(text) : text;
  return stream.write(shown === '' || shown.endsWith('\n') ? shown : `${shown}\n`);
}

/** Source and file names must not be able to steer the terminal. */
function withoutControls(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]/gu, '\uFFFD');
}
