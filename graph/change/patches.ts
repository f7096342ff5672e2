import { hash } from 'node:crypto';
import parseDiff from 'parse-diff';
import { CodeatlasError } from '../../contracts/errors.ts';
import { unquoted } from '../../contracts/git-names.ts';
import { MASK } from '../../contracts/parsing.ts';
import type { Context } from '../answers/context.ts';
import { refuseTooMany } from '../overlay/overlay.ts';

/** What a diff says of one file. A new file has no `from`, and a deleted one no `to`. */
export type Patch = parseDiff.File;
export type Side = 'old' | 'new';

export function patchesOf({ pathsFor, tree, call }: Context, text: string): Patch[] {
  const pathOf = (name: string | undefined): string | undefined => {
    if (name === undefined || name === '/dev/null') return undefined;
    // The library takes the quotes off a name, and leaves its escapes.
    const typed = unquoted(`"${name}"`);
    const candidates = pathsFor(typed);
    return candidates.find((path) => tree.file(path)) ?? candidates[0] ?? typed;
  };
  const patches = parseDiff(plainDiff(text))
    .map((patch) => ({
      ...patch,
      from: patch.new ? undefined : pathOf(patch.from),
      to: patch.deleted ? undefined : pathOf(patch.to),
    }))
    .filter(({ from, to }) => from ?? to);
  if (patches.length === 0 && text.trim() !== '') {
    throw new CodeatlasError(
      'invalid_input',
      `${call.operation.name}: diff is not a unified diff; it needs "--- a/path" and "+++ b/path" lines.`,
    );
  }
  refuseTooMany(patches.length);
  return patches;
}

/** The lines that one side of a patch shows, with their numbers on that side. */
export function linesOf(chunks: parseDiff.Chunk[], side: Side): { line: number; text: string; changed: boolean }[] {
  return chunks
    .flatMap((chunk) => chunk.changes)
    .filter(({ type, content }) => type !== (side === 'old' ? 'add' : 'del') && !content.startsWith('\\'))
    .map((change) => ({
      line: change.type === 'normal' ? (side === 'old' ? change.ln1 : change.ln2) : change.ln,
      text: change.content.slice(1),
      changed: change.type !== 'normal',
    }));
}

export function holds(source: string[], { chunks }: Patch, side: Side): boolean {
  return linesOf(chunks, side).every(({ line, text }) => isStoredAs(source[line - 1], text));
}

export function isStoredAs(line: string | undefined, text: string): boolean {
  const stored = line?.trim();
  // The diff still holds the secret that the index has masked.
  return stored === text.trim() || (!!stored?.includes(MASK) && text.trim().startsWith(stored.split(MASK, 1)[0]!));
}

/** What is left after a removal at the end of a file also fits the file as it was before. */
export function isOnlyRemoval({ additions, from, to }: Patch): boolean {
  return additions === 0 && from === to;
}

/** The text on one side of a patch, from the lines on its other side. */
export function versionOn(side: Side, source: string[], { chunks }: Patch): string {
  const pieces: string[][] = [];
  let done = 0;
  for (const chunk of chunks) {
    const [first, count] = side === 'old' ? [chunk.newStart, chunk.newLines] : [chunk.oldStart, chunk.oldLines];
    // A hunk without lines on a side is numbered by the line before it.
    const start = count === 0 ? first : first - 1;
    pieces.push(
      source.slice(done, start),
      linesOf([chunk], side).map(({ text }) => text),
    );
    done = start + count;
  }
  return [...pieces, source.slice(done)].flat().join('\n');
}

export function wholeText({ chunks }: Pick<Patch, 'chunks'>, side: Side): string {
  return linesOf(chunks, side)
    .map(({ text }) => `${text}\n`)
    .join('');
}

/** Git names the old version by its hash, which proves that a hunk holds all of it. */
export function showsWholeFile(patch: Pick<Patch, 'chunks' | 'index'>): boolean {
  const id = patch.index?.[0]?.split('..')[0];
  if (!id || patch.chunks.length !== 1) return false;
  const text = wholeText(patch, 'old');
  const spellings = [text, text.replaceAll('\n', '\r\n')].flatMap((each) => [each, each.replace(/\r?\n$/, '')]);
  return spellings.some((each) => ['sha1', 'sha256'].some((algorithm) => blobIdOf(each, algorithm).startsWith(id)));
}

export function blobIdOf(text: string, algorithm: string): string {
  return hash(algorithm, `blob ${Buffer.byteLength(text)}\0${text}`);
}

/** The numbers of the lines that a patch changes on one side, blank ones apart. */
export function changedLinesOf({ chunks }: Patch, side: Side): number[] {
  return linesOf(chunks, side)
    .filter(({ changed, text }) => changed && text.trim() !== '')
    .map(({ line }) => line);
}

/** A diff as an editor or a shell may have saved it. */
export function plainDiff(text: string): string {
  return (
    text
      .replace(/^\uFEFF/, '')
      .replace(text.includes('\n') ? /\r\n/g : /\r/g, '\n')
      // Git quotes a name that holds a backslash, so a bare one is a Windows separator.
      .replace(/^--- [^"\n]*\n\+\+\+ [^"\n]*(?=\n@@ )/gm, (header) => header.replaceAll('\\', '/'))
  );
}
