import { statfsSync } from 'node:fs';
import { sep } from 'node:path';
import { CodeatlasError, messageOf } from '../../contracts/errors.ts';
import { Damage } from '../storage/packing.ts';

const ELSEWHERE = 'set CODEATLAS_HOME to another folder';
const FREE = 'Free some space, and try again';
const FULL = `the disk is full. ${FREE}`;
const READ_ONLY = `it, or a file in it, is read-only for this user. Make it writable, or ${ELSEWHERE}`;

export function closedStore(): CodeatlasError {
  return new CodeatlasError('unavailable', 'The store is closed.');
}

export function isBusy(error: unknown): boolean {
  return says(error, /^database is locked/);
}

export function isDamage(error: unknown): boolean {
  return (
    error instanceof Damage ||
    says(
      error,
      /malformed|corrupt|not a database|unsupported file format|no such (table|column)|invalid fts5 file|vtable constructor/,
    )
  );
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
    throw new CodeatlasError('unavailable', `Cannot write to ${home}: ${problem}.`, { cause: error });
  }
}

/** With the way out. */
function problemOf(error: unknown, home: string): string | undefined {
  const { code = '', path } = (error ?? {}) as NodeJS.ErrnoException;
  // The caller's work runs inside ours, and its failures on other paths are its own.
  const isOurs = path === home || path?.startsWith(home + sep);
  if (says(error, /disk is full/) || (['ENOSPC', 'EDQUOT'].includes(code) && (isOurs || !path))) return FULL;
  // SQLite has no word of its own for a quota, nor for a disk without room for one more file.
  if (says(error, /disk I\/O error/)) return hasRoom(home) ? `the disk is full or failing. ${FREE}` : FULL;
  if (isNotWritable(error)) return hasRoom(home) ? READ_ONLY : FULL;
  if (!isOurs) return undefined;
  return ['EACCES', 'EPERM', 'EROFS'].includes(code) ? READ_ONLY : `${messageOf(error)}. Mend that, or ${ELSEWHERE}`;
}

function hasRoom(folder: string): boolean {
  try {
    const { bavail, blocks, ffree, files } = statfsSync(folder);
    // Some file systems count neither.
    return (bavail > 0 || blocks === 0) && (ffree > 0 || files === 0);
  } catch {
    return true;
  }
}

/** One driver leaves SQLite's result code out of most errors, so its fixed texts are all that both give. */
function says(error: unknown, text: RegExp): boolean {
  const { code, errstr, message } = (error ?? {}) as { code?: string; errstr?: string; message: string };
  return code === 'ERR_SQLITE_ERROR' && [errstr ?? '', message].some((words) => text.test(words));
}
