import { isUtf8 } from 'node:buffer';
import * as fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { replaceFile } from '../../adapters/files/replace.ts';
import { CodeatlasError, messageOf } from '../../contracts/errors.ts';
import { textOfBytes } from '../../contracts/text.ts';

/** A file that is the user's own, as it was when it was read. */
export interface UserFile {
  /** Where its links lead. */
  path: string;
  /** Without the byte order mark. A file that does not exist has none. */
  text?: string;
  byteOrderMark: string;
}

const LARGEST_MEGABYTES = 64;

export function readUserFile(given: string): UserFile {
  return about(given, () => {
    const path = followed(given);
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (!stats) return { path, byteOrderMark: '' };
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > LARGEST_MEGABYTES * 2 ** 20) throw new Error(`it is larger than ${LARGEST_MEGABYTES} MB`);
    const bytes = fs.readFileSync(path);
    // It is written back as UTF-8, which must change no other byte.
    if (!isUtf8(bytes)) throw new Error('it is not UTF-8; save it as UTF-8');
    const text = textOfBytes(bytes, path);
    return { path, text, byteOrderMark: bytes.toString('utf8', 0, bytes.length - Buffer.byteLength(text)) };
  });
}

/** Replaces the file in one step, and keeps its links, owner and mode. `mode` is for a new file. */
export function writeUserFile({ path, text: before, byteOrderMark }: UserFile, text: string, mode?: number): void {
  // A client that is running rewrites its own settings at any time.
  if (readUserFile(path).text !== before) throw problemWith(path, 'it changed just now; run the command again');
  about(path, () => {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    // A rename would also replace a file that is meant to be read-only.
    if (stats) fs.accessSync(path, fs.constants.W_OK);
    // And it would part the file from its other names, or take it from its owner.
    if (stats && (stats.nlink > 1 || stats.uid !== (process.getuid?.() ?? stats.uid))) {
      return overwrite(path, Buffer.from(byteOrderMark + text), stats.size);
    }
    fs.mkdirSync(dirname(path), { recursive: true });
    replaceFile(path, byteOrderMark + text, { mode: stats?.mode ?? mode, exactMode: stats?.mode });
  });
}

/** Takes the room first, and never empties the file. Between the steps it only has more line ends at its end. */
function overwrite(path: string, bytes: Buffer, sizeBefore: number): void {
  const padded = Buffer.alloc(Math.max(bytes.length, sizeBefore), '\n');
  try {
    fs.appendFileSync(path, padded.subarray(sizeBefore), { flush: true });
  } catch (error) {
    fs.truncateSync(path, sizeBefore);
    throw error;
  }
  bytes.copy(padded);
  fs.writeFileSync(path, padded, { flag: 'r+', flush: true });
  fs.truncateSync(path, bytes.length);
}

/** Any failure of `work` names the file. */
export function about<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof CodeatlasError ? error : problemWith(path, messageOf(error));
  }
}

export function lineEndOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? '\n';
}

/** Adds lines at the end, after an empty one. A file without a last line break gets none. */
export function withParagraph(text: string, lines: string[]): string {
  const end = lineEndOf(text);
  const paragraph = lines.join(end);
  if (text === '') return paragraph + end;
  return text.endsWith('\n') ? text + end + paragraph + end : text + end + end + paragraph;
}

/** Takes out whole lines, with the empty one that `withParagraph` put before them. */
export function withoutParagraph(text: string, start: number, end: number): string {
  const [before, after] = [text.slice(0, start), text.slice(end)];
  if (!text.slice(start, end).endsWith('\n')) return before.replace(/(\r?\n){1,2}$/, '') + after;
  return (/^(\r?\n|$)/.test(after) ? before.replace(/(?<=\n)\r?\n$/, '') : before) + after;
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || (dirname(path) !== path && isWithin(folder, dirname(path)));
}

/** The real place of a path, also where it or the target of its link does not exist yet. */
export function followed(path: string): string {
  try {
    return fs.realpathSync.native(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT' || dirname(path) === path) throw error;
    const folder = followed(dirname(path));
    const isLink = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? followed(resolve(folder, fs.readlinkSync(path))) : join(folder, basename(path));
  }
}

function problemWith(path: string, problem: string): CodeatlasError {
  return new CodeatlasError('invalid_input', `${path}: ${problem}`);
}
