import type { PinnedBody } from '../../contracts/pins.ts';
import { distinct } from '../collections.ts';
import { bodyHash } from '../sources.ts';

const SKETCH_LINES = 24;
/** A shorter line, such as `return;`, is everywhere. */
const TELLING_LENGTH = 12;
const MIN_TELLING_LINES = 4;
const MIN_SHARE = 0.7;
const MAX_PROBE = 120;

/** What to recognise these lines by. `name` is that of their symbol. */
export function traitsOf(lines: readonly string[], name: string | undefined): Omit<PinnedBody, 'twins'> {
  const nameless = withoutName(lines, name);
  const [probe] = lines
    .filter((line, index) => line === nameless[index] && isTelling(line) && !/^\s*(import|from)\b/.test(line))
    .map((line) => line.trim())
    .sort((a, b) => b.length - a.length);
  return {
    hash: bodyHash(lines.join('\n')),
    nameless: bodyHash(nameless.join('\n')),
    sketch: distinct(nameless.filter(isTelling).map(lineHash))
      .sort((a, b) => a - b)
      .slice(0, SKETCH_LINES),
    lineCount: lines.length,
    probe: probe?.slice(0, MAX_PROBE).replace(/\p{Cs}$/u, ''),
  };
}

/** All that `likeness` needs of some lines, so that they are read once for many pins. */
export interface Look {
  nameless: string;
  lineHashes: number[];
}

export function lookOf(lines: readonly string[], name: string | undefined): Look {
  const nameless = withoutName(lines, name);
  return { nameless: bodyHash(nameless.join('\n')), lineHashes: nameless.map(lineHash) };
}

/** 2 for the same lines under any name, the share of them for mostly the same lines, and otherwise 0. */
export function likeness(body: Omit<PinnedBody, 'twins'>, { nameless, lineHashes }: Look): number {
  if (lineHashes.length > body.lineCount * 2 + 2 || body.lineCount > lineHashes.length * 2 + 2) return 0;
  if (nameless === body.nameless) return 2;
  if (body.sketch.length < MIN_TELLING_LINES) return 0;
  const share = body.sketch.filter((hash) => lineHashes.includes(hash)).length / body.sketch.length;
  return share >= MIN_SHARE ? share : 0;
}

/** FNV-1a of all but white space. Records hold these, so it can never change. */
export function lineHash(line: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < line.length; index++) {
    const code = line.charCodeAt(index);
    if (code > 32) hash = Math.imul(hash ^ code, 0x01000193);
  }
  return hash >>> 0;
}

function withoutName(lines: readonly string[], name: string | undefined): readonly string[] {
  if (!name) return lines;
  return lines.map((line) =>
    line.includes(name) ? line.replace(/#?[\p{L}\p{N}_$]+/gu, (word) => (word === name ? '' : word)) : line,
  );
}

function isTelling(line: string): boolean {
  return line.trim().length >= TELLING_LENGTH;
}
