import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { replaceFile } from '../../adapters/files/replace.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import { type Difference, differenceOf, diffLines } from './difference.ts';
import { about, followed, readUserFile, type UserFile, writeUserFile } from './user-file.ts';

/** Our part of one of the user's files. */
export interface Part<Held = unknown> {
  path: string;
  /** Tells it from other parts of the same file. */
  name: string;
  /** Of a new file. */
  mode?: number;
  /** What stands in its place. */
  heldIn?(text: string): Held | undefined;
  /** What tells our part from one that the user has put in its place since. */
  markIn?(text: string): string | undefined;
  /** The text without it, and with what it replaced. */
  removedFrom(text: string, replaced?: Held): string;
}

/** How to take an edit back. It holds no more of the file than the edit replaced, since the rest may be secret. */
interface Receipt {
  /** Of the text after the edit. */
  hash: string;
  /** Absent when there was no file. */
  before?: Difference;
  /** Of the part as it was written. */
  mark?: string;
  /** The outermost folder that was made for the file. */
  folder?: string;
  replaced?: unknown;
}

/** Ends the name of a receipt whose edit may not have happened. */
const PENDING = '.pending';

/** Changes the user's files, tells each change, and keeps what it takes to undo it. */
export class Editor {
  changes = 0;

  constructor(
    private readonly home: string,
    readonly isDryRun: boolean,
    readonly tell: (line: string) => void,
  ) {}

  /** Gives whether anything changed. */
  add(part: Part, addedTo: (text: string) => string): boolean {
    const file = readUserFile(part.path);
    const text = about(file.path, () => addedTo(file.text ?? ''));
    if (text === file.text) return false;
    const earlier = this.receiptOf(part, file);
    // A second edit must still lead back to what was there before the first.
    const original = earlier ? undone(part, file, earlier) : file.text;
    const receipt: Receipt = {
      hash: hash('sha256', text),
      before: original === undefined ? undefined : differenceOf(original, text),
      mark: part.markIn?.(text),
      folder: outermostMissing(dirname(file.path)) ?? earlier?.folder,
      replaced: original === undefined ? undefined : part.heldIn?.(original),
    };
    if (!this.isDryRun) {
      // The receipt comes first, or a kill or a full disk could lose what the edit replaces.
      const name = receiptNameOf(part);
      if (earlier) this.keep(name, JSON.stringify(earlier));
      this.keep(name + PENDING, JSON.stringify(receipt));
      writeUserFile(file, text, part.mode);
      about(this.pathOf(name), () => renameSync(this.pathOf(name + PENDING), this.pathOf(name)));
    }
    this.show(file, text);
    return true;
  }

  remove(part: Part): boolean {
    const file = readUserFile(part.path);
    const receipt = this.receiptOf(part, file);
    const text = undone(part, file, receipt);
    if (!this.isDryRun) {
      if (text === undefined) about(file.path, () => removeWithFolders(file.path, receipt?.folder));
      else if (text !== file.text) writeUserFile(file, text);
      for (const name of receiptNamesOf(part)) this.discard(name);
    }
    if (text !== file.text) this.show(file, text);
    return text !== file.text;
  }

  /** A change that is no edit of a text. */
  act(description: string, path: string, work: () => void): void {
    if (!this.isDryRun) about(path, work);
    this.changes++;
    this.tell(description);
  }

  hasAdded(part: Part): boolean {
    const hasReceipt = receiptNamesOf(part).some((name) => existsSync(this.pathOf(name)));
    return hasReceipt && this.receiptOf(part, readUserFile(part.path)) !== undefined;
  }

  /** The place of a file that only the user can read, and that git ignores. */
  pathOf(name: string): string {
    return join(this.home, 'connect', name);
  }

  keep(name: string, text: string): void {
    if (this.isDryRun) return;
    this.prepare();
    writeUserFile(readUserFile(this.pathOf(name)), text, 0o600);
  }

  discard(name: string): void {
    if (!this.isDryRun) rmSync(this.pathOf(name), { force: true });
  }

  private prepare(): void {
    about(this.pathOf(''), () => {
      mkdirSync(this.pathOf(''), { recursive: true, mode: 0o700 });
      replaceFile(this.pathOf('.gitignore'), '*\n', { flush: false });
    });
  }

  /** There is none for what the user has put in the part's place. */
  private receiptOf(part: Part, file: UserFile): Receipt | undefined {
    const [pending, receipt] = receiptNamesOf(part).map((name) => this.readReceipt(name));
    if (!pending && !receipt) return undefined;
    const text = file.text ?? '';
    const mark = about(file.path, () => part.markIn?.(text));
    if (pending && (pending.hash === hash('sha256', text) || (mark !== undefined && mark === pending.mark)))
      return pending;
    return mark === undefined || mark === receipt?.mark ? receipt : undefined;
  }

  private readReceipt(name: string): Receipt | undefined {
    const path = this.pathOf(name);
    if (!existsSync(path)) return undefined;
    try {
      return JSON.parse(readFileSync(path, 'utf8')) as Receipt;
    } catch (error) {
      const advice = 'Delete it, and run the command again. What that edit replaced will not come back.';
      throw new CodeatlasError('unavailable', `${path} is damaged or unreadable. ${advice}`, { cause: error });
    }
  }

  private show({ path, text: before }: UserFile, after: string | undefined): void {
    this.changes++;
    for (const line of diffLines(path, before, after)) this.tell(line);
  }
}

export function idOf({ path, name }: Part): string {
  return hash('sha256', `${about(path, () => followed(path))} ${name}`).slice(0, 16);
}

function receiptNameOf(part: Part): string {
  return `undo-${idOf(part)}.json`;
}

function receiptNamesOf(part: Part): string[] {
  return [receiptNameOf(part) + PENDING, receiptNameOf(part)];
}

/** Byte for byte where nothing else has changed. Nothing stands for no file. */
function undone(part: Part, { path, text }: UserFile, receipt: Receipt | undefined): string | undefined {
  if (text === undefined) return undefined;
  if (receipt?.hash === hash('sha256', text)) {
    const { before } = receipt;
    return before && text.slice(0, before.head) + before.text + text.slice(text.length - before.tail);
  }
  const rest = about(path, () => part.removedFrom(text, receipt?.replaced));
  return rest === '' && rest !== text && !receipt?.before ? undefined : rest;
}

function outermostMissing(folder: string): string | undefined {
  return existsSync(folder) ? undefined : (outermostMissing(dirname(folder)) ?? folder);
}

function removeWithFolders(path: string, outermost: string | undefined): void {
  rmSync(path, { force: true });
  for (let folder = dirname(path); outermost && folder.startsWith(outermost); folder = dirname(folder)) {
    if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
  }
}
