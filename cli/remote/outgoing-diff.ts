import parseDiff from 'parse-diff';
import { partsOf, pathsOf } from '../../graph/access/diff.ts';
import { blobIdOf, linesOf, plainDiff, showsWholeFile, type Side, wholeText } from '../../graph/change/patches.ts';
import { maskSecrets } from '../../languages/secrets.ts';

type Change = parseDiff.Change;

/**
 * A diff as it may leave this machine: secret values are masked as an index masks them, and a file that `isIndexable`
 * refuses keeps only its name. Give it whole files, since a key or a YAML block is known only by its first line.
 */
export async function outgoingDiff(
  diff: string,
  isIndexable: (path: string) => Promise<boolean>,
  contextLines = Infinity,
): Promise<string> {
  const parts = partsOf(plainDiff(diff)).flatMap((part) =>
    part.startsWith('diff --git ') ? part : part.split(/(?<=\n)(?=--- .*\n\+\+\+ .*\n@@ )/),
  );
  const sent: string[] = [];
  for (const part of parts) {
    const patches = parseDiff(part);
    const named = patches.flatMap(({ from, to }) => [from, to]);
    const paths = pathsOf(part) ?? named.filter((path): path is string => !!path && path !== '/dev/null');
    // The blobs' hashes, and the title of a hunk, tell of the content too.
    const header = part.split('\n@@ ', 1)[0]!.replace(/^index .*\n?|^GIT binary patch[^]*/gm, '');
    const name = `${maskSecrets(header, '').trimEnd()}\n`;
    if (patches.length !== 1 || !(await Promise.all(paths.map(isIndexable))).every(Boolean)) sent.push(name);
    else sent.push(maskedPart(name, patches[0]!, paths, contextLines));
  }
  return sent.join('').trimStart();
}

function maskedPart(header: string, { chunks, index }: parseDiff.File, paths: string[], contextLines: number): string {
  const maskedSide = (side: Side): Map<number, string> => {
    const lines = linesOf(chunks, side);
    const masked = paths.reduce(maskSecrets, lines.map(({ text }) => text).join('\n')).split('\n');
    return new Map(lines.map(({ line }, at) => [line, masked[at]!]));
  };
  const [olds, news] = [maskedSide('old'), maskedSide('new')];
  const maskedChange = (change: Change): Change => {
    const own = change.content.slice(1);
    const texts =
      change.type === 'normal'
        ? [news.get(change.ln2), olds.get(change.ln1)]
        : [(change.type === 'add' ? news : olds).get(change.ln)];
    // The lines around it may make an unchanged line a secret on one side only.
    return { ...change, content: (change.content[0] ?? ' ') + (texts.find((each) => each !== own) ?? own) };
  };
  const masked = chunks.map((chunk) => ({
    ...chunk,
    changes: chunk.changes.filter(({ content }) => !content.startsWith('\\')).map(maskedChange),
  }));
  const hunks = masked.flatMap((chunk) => hunksOf(chunk, contextLines)).join('');
  // The hash of the old text is how a platform knows that it got all of it.
  const isWhole = contextLines === Infinity && showsWholeFile({ chunks, index });
  const proof = isWhole ? `index ${blobIdOf(wholeText({ chunks: masked }, 'old'), 'sha1')}..0000000\n` : '';
  return header.replace(/^(?=--- )/m, proof) + hunks;
}

function hunksOf({ changes, oldStart, oldLines, newStart, newLines }: parseDiff.Chunk, contextLines: number): string[] {
  const distances = changes.map(({ type }) => (type === 'normal' ? changes.length : 0));
  for (let at = 1; at < changes.length; at++) distances[at] = Math.min(distances[at]!, distances[at - 1]! + 1);
  for (let at = changes.length - 2; at >= 0; at--) distances[at] = Math.min(distances[at]!, distances[at + 1]! + 1);

  const hunks: { starts: number[]; changes: Change[] }[] = [];
  // A hunk without lines on a side is numbered by the line before it.
  let [old, current] = [oldStart + Number(oldLines === 0), newStart + Number(newLines === 0)];
  for (const [at, change] of changes.entries()) {
    if (distances[at]! <= contextLines) {
      if (at === 0 || distances[at - 1]! > contextLines) hunks.push({ starts: [old, current], changes: [] });
      hunks.at(-1)!.changes.push(change);
    }
    old += Number(change.type !== 'add');
    current += Number(change.type !== 'del');
  }
  return hunks.map((hunk) => {
    const [before, after] = ['add', 'del'].map((other, side) => {
      const count = hunk.changes.filter(({ type }) => type !== other).length;
      return `${hunk.starts[side]! - Number(count === 0)},${count}`;
    });
    return `@@ -${before} +${after} @@\n${hunk.changes.map(({ content }) => `${content}\n`).join('')}`;
  });
}
