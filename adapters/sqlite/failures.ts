import { sep } from 'node:path';
import { CodeatlasError, messageOf } from '../../contracts/errors.ts';
import { Damage } from '../storage/packing.ts';

export function isBusy(error: unknown): boolean {
  return says(error, /^database is locked/);
}

export function isDamage(error: unknown): boolean {
  return error instanceof Damage || says(error, /malformed|corrupt|not a database|unsupported file format/);
}

export function isNotWritable(error: unknown): boolean {
  return says(error, /readonly database|unable to open database|permission denied/);
}

/** Runs `work`, and turns a failure of the disk or of permissions into a line that the user can act on. */
export async function explained<Result>(home: string, work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const problem = problemOf(error, home);
    if (!problem) throw error;
    const message = `Cannot keep the index in ${home}: ${problem}. Mend that, or set CODEATLAS_HOME to another folder.`;
    throw new CodeatlasError('unavailable', message, { cause: error });
  }
}

function problemOf(error: unknown, home: string): string | undefined {
  if (says(error, /disk is full/)) return 'the disk is full';
  if (says(error, /disk I\/O error/)) return 'the disk is full or failing';
  if (isNotWritable(error)) return 'the folder or a file in it is not writable';
  // The caller's work runs inside ours, and its failures on other paths are its own.
  const { path } = (error ?? {}) as NodeJS.ErrnoException;
  return path === home || path?.startsWith(home + sep) ? messageOf(error) : undefined;
}

/** One driver leaves SQLite's result code out of most errors, so its fixed texts are all that both give. */
function says(error: unknown, text: RegExp): boolean {
  const { code, errstr, message } = (error ?? {}) as { code?: string; errstr?: string; message: string };
  return code === 'ERR_SQLITE_ERROR' && text.test(errstr ?? message);
}
