import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import { quoted } from '../../../contracts/git-names.ts';
import type { RealLine } from './edited-file.ts';

const CONTEXT = 3;
const NEWLINE = 10;
const BASE85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const BYTES_IN_A_ROW = 52;
const LONGEST_INSERT = 127;
const LONGEST_COPY = 0xffff;

/** A unified diff whose context stops short of any line that it may not show. Nothing when that leaves too little. */
export function textPatch(path: string, real: readonly RealLine[]): string | undefined {
  const lines = asGitSeesThem(real);
  const isChanged = ({ before, after }: RealLine): boolean => !before.equals(after);
  const hunks: { start: number; end: number }[] = [];
  for (const [at, line] of lines.entries()) {
    if (!isChanged(line)) continue;
    // Git takes a hunk without a line after its last change for the end of the file.
    if (!line.isPlain || lines[at + 1]?.isPlain === false) return undefined;
    let [start, end] = [at, at + 1];
    while (start > at - CONTEXT && lines[start - 1]?.isPlain) start--;
    while (end <= at + CONTEXT && lines[end]?.isPlain) end++;
    const last = hunks.at(-1);
    if (last && last.end >= start) last.end = end;
    else hunks.push({ start, end });
  }
  const row = (sign: string, bytes: Buffer): string =>
    `${sign}${bytes}${bytes.at(-1) === NEWLINE ? '' : '\n\\ No newline at end of file\n'}`;
  const bodies = hunks.map(({ start, end }) => {
    const rows = lines
      .slice(start, end)
      .map((line) => (isChanged(line) ? row('-', line.before) + row('+', line.after) : row(' ', line.before)));
    return `@@ -${start + 1},${end - start} +${start + 1},${end - start} @@\n${rows.join('')}`;
  });
  const [a, b] = [quoted(`a/${path}`), quoted(`b/${path}`)];
  return `diff --git ${a} ${b}\n--- ${a}\n+++ ${b}\n${bodies.join('')}`;
}

/** Git's binary delta, which is ASCII whatever the file's encoding. */
export function binaryPatch(path: string, lines: readonly RealLine[], algorithm: 'sha1' | 'sha256'): string {
  const [before, after] = (['before', 'after'] as const).map((side) => Buffer.concat(lines.map((line) => line[side])));
  const steps: Buffer[] = [varint(before!.length), varint(after!.length)];
  let [copied, offset] = [0, 0];
  const copyUpToHere = (): void => {
    for (; copied < offset; copied += LONGEST_COPY) {
      // The flags say that four bytes of offset and two of size follow.
      const step = Buffer.from([0b1011_1111, 0, 0, 0, 0, 0, 0]);
      step.writeUInt32LE(copied, 1);
      step.writeUInt16LE(Math.min(LONGEST_COPY, offset - copied), 5);
      steps.push(step);
    }
  };
  for (const line of lines) {
    const isChanged = !line.before.equals(line.after);
    if (isChanged) {
      copyUpToHere();
      for (const part of partsOf(line.after, LONGEST_INSERT)) steps.push(Buffer.from([part.length]), part);
    }
    offset += line.before.length;
    if (isChanged) copied = offset;
  }
  copyUpToHere();
  const delta = Buffer.concat(steps);
  const ids = [before!, after!].map((bytes) =>
    createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest('hex'),
  );
  const rows = partsOf(deflateSync(delta), BYTES_IN_A_ROW).map(base85Row);
  const names = `${quoted(`a/${path}`)} ${quoted(`b/${path}`)}`;
  return `diff --git ${names}\nindex ${ids.join('..')}\nGIT binary patch\ndelta ${delta.length}\n${rows.join('\n')}\n\n`;
}

/** A lone carriage return ends no line for git. */
function asGitSeesThem(real: readonly RealLine[]): RealLine[] {
  const groups: RealLine[][] = [];
  for (const [at, line] of real.entries()) {
    if (at === 0 || real[at - 1]!.before.at(-1) === NEWLINE) groups.push([]);
    groups.at(-1)!.push(line);
  }
  return groups.map((group) => ({
    before: Buffer.concat(group.map(({ before }) => before)),
    after: Buffer.concat(group.map(({ after }) => after)),
    isPlain: group.every(({ isPlain }) => isPlain),
  }));
}

function varint(value: number): Buffer {
  const bytes: number[] = [];
  for (; value > 0x7f; value >>>= 7) bytes.push((value & 0x7f) | 0x80);
  return Buffer.from([...bytes, value]);
}

function base85Row(bytes: Buffer): string {
  let row = String.fromCharCode(bytes.length <= 26 ? 64 + bytes.length : 70 + bytes.length);
  for (const part of partsOf(bytes, 4)) {
    const word = Buffer.concat([part], 4).readUInt32BE();
    for (let power = 4; power >= 0; power--) row += BASE85[Math.floor(word / 85 ** power) % 85];
  }
  return row;
}

function partsOf(bytes: Buffer, size: number): Buffer[] {
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) => bytes.subarray(at * size, (at + 1) * size));
}
