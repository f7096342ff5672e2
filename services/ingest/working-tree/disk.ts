import { closeSync, constants, openSync, readFileSync, statfsSync, type Stats, statSync } from 'node:fs';
import { CodeatlasError } from '../../../contracts/errors.ts';
import { plainTextOf } from '../../../contracts/text.ts';
import { UNSETTLED } from '../source.ts';

/** ext2 to ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS, F2FS and bcachefs: every write passes through this kernel. */
const LOCAL_FILE_SYSTEMS = new Set([
  0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010, 0xca451a4e,
]);
// File times advance with the kernel's timer, or on some file systems only every second or two.
const FINE_TICK_MILLISECONDS = 20;
const COARSE_TICK_MILLISECONDS = 2020;

/**
 * A second write in the same tick of the clock leaves the same times behind. So a file that was written around or after
 * `since`, when looking began, has no stamp yet.
 */
export function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats, since: number): string {
  const isRecent = (time: number): boolean => {
    const tick = time % 1000 === 0 ? COARSE_TICK_MILLISECONDS : FINE_TICK_MILLISECONDS;
    return time > since - tick && time < Date.now() + tick;
  };
  return isRecent(ctimeMs) || isRecent(mtimeMs) ? UNSETTLED : `${size} ${mtimeMs} ${ctimeMs} ${ino}`;
}

/** For a file that need not exist. */
export function stampAt(file: string, since: number): string {
  const stats = statOf(file);
  return stats ? stampOf(stats, since) : 'absent';
}

/** Only Linux names its file systems by lasting numbers. */
export function isOnLocalDisk(folder: string): boolean {
  return process.platform === 'linux' && LOCAL_FILE_SYSTEMS.has(statfsSync(folder).type);
}

/** Follows links, and gives nothing for whatever cannot be reached. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Even if the file was swapped since it was listed, this follows no link and waits on no pipe. */
export function readPlainFile(path: string): Buffer {
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** The text of an ignore or settings file, with or without a byte order mark. Nothing when there is no such file. */
export function readRuleFile(path: string): string | undefined {
  if (!statOf(path)?.isFile()) return undefined;
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    // Going on without the rules would index what they are there to keep out.
    throw new CodeatlasError('invalid_input', `${path} cannot be read (${(error as NodeJS.ErrnoException).code})`);
  }
  return plainTextOf(bytes, path);
}

/** Why a path cannot be read, or nothing when it is simply gone. A failure that may pass is thrown again. */
export function reasonOfFailure(error: unknown): string | undefined {
  const { code, message } = error as NodeJS.ErrnoException;
  if (code === 'ENOENT' || code === 'ENOTDIR' || code === 'EISDIR' || code === 'ELOOP') return undefined;
  if (code === 'EMFILE' || code === 'ENFILE' || code === 'ENOMEM') throw new CodeatlasError('unavailable', message);
  return `cannot be read (${code === 'EACCES' || code === 'EPERM' ? 'permission denied' : code})`;
}
