import { sep } from 'node:path';
import { CodeatlasError, messageOf } from '../../contracts/errors.ts';

const SQLITE = { permission: 3, busy: 5, readOnly: 8, io: 10, corrupt: 11, full: 13, cannotOpen: 14, notDatabase: 26 };
const SQLITE_READONLY_DBMOVED = 1032;

/** Stored data that SQLite hands over without complaint, but that is not what was written. */
export class Damage extends Error {}

export function isBusy(error: unknown): boolean {
  return resultCode(error) === SQLITE.busy;
}

export function isDamage(error: unknown): boolean {
  const code = resultCode(error);
  return error instanceof Damage || code === SQLITE.corrupt || code === SQLITE.notDatabase;
}

/** The file was deleted while it was open. */
export function isMoved(error: unknown): boolean {
  const { errcode, sqliteExtendedCode = errcode } = error as { errcode?: number; sqliteExtendedCode?: number };
  return sqliteExtendedCode === SQLITE_READONLY_DBMOVED;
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
  const code = resultCode(error);
  if (code === SQLITE.full) return 'the disk is full';
  if (code === SQLITE.io) return 'the disk is full or failing';
  if (code === SQLITE.readOnly || code === SQLITE.permission || code === SQLITE.cannotOpen) {
    return 'the folder or a file in it is not writable';
  }
  // The caller's work runs inside ours, and its failures on other paths are its own.
  const { path } = (error ?? {}) as NodeJS.ErrnoException;
  return path === home || path?.startsWith(home + sep) ? messageOf(error) : undefined;
}

function resultCode(error: unknown): number | undefined {
  const { errcode } = (error ?? {}) as { errcode?: number };
  // The upper bits only refine the code.
  return errcode === undefined ? undefined : errcode & 0xff;
}
