import type { PinnedRange } from '../../contracts/pins.ts';
import { oneLine } from '../answers/views.ts';
import { lineHash } from './likeness.ts';

const CONTEXT_LINES = 3;

export interface FoundRange {
  start: number;
  end: number;
  isChanged: boolean;
}

interface Row {
  line: number;
  hash: number;
  /** It has a word, unlike a closing bracket. */
  isTelling: boolean;
}

/** Gives nothing for blank lines. */
export function pinRange(lines: readonly string[], start: number, end: number): PinnedRange | undefined {
  const rows = rowsOf(lines);
  const inside = rows.filter(({ line }) => line >= start && line <= end);
  if (inside.length === 0) return undefined;
  const first = rows.indexOf(inside[0]!);
  const hashesIn = (from: number, to: number): number[] => rows.slice(Math.max(0, from), to).map(({ hash }) => hash);
  const hashes = hashesIn(first, first + inside.length);
  return {
    start: inside[0]!.line,
    end: inside.at(-1)!.line,
    hashes,
    before: hashesIn(first - CONTEXT_LINES, first),
    after: hashesIn(first + inside.length, first + inside.length + CONTEXT_LINES),
    copies: copiesOf(hashes, rows).length,
    quote: oneLine(lines.slice(start - 1, end).join('\n')),
  };
}

/** Where the lines are now, or nothing when their text is gone. `home` is where the symbol around them is now. */
export function followRange(
  range: PinnedRange,
  lines: readonly string[],
  home: { start: number; end: number } | undefined,
): FoundRange | undefined {
  const rows = rowsOf(lines);
  const { hashes, before, after } = range;
  const isHome = ({ line }: Row): boolean => home !== undefined && line >= home.start && line <= home.end;
  const neighboursAt = (first: number): number =>
    before.filter((hash, index) => rows[first - before.length + index]?.hash === hash).length +
    after.filter((hash, index) => rows[first + hashes.length + index]?.hash === hash).length;

  const copies = copiesOf(hashes, rows).map((first, order) => ({
    first,
    order,
    neighbours: neighboursAt(first),
    isHome: isHome(rows[first]!),
  }));
  // When a copy was removed, it may have been this one, so only its own surroundings vouch for another.
  const likely =
    copies.length >= range.copies
      ? copies
      : copies.filter((copy) => copy.isHome && copy.neighbours * 2 > before.length + after.length);
  const distance = ({ first }: { first: number }): number => Math.abs(rows[first]!.line - range.start);
  const [best] = likely.sort(
    (a, b) => Number(b.isHome) - Number(a.isHome) || b.neighbours - a.neighbours || distance(a) - distance(b),
  );
  if (best) return { start: rows[best.first]!.line, end: rows[best.first + hashes.length - 1]!.line, isChanged: false };
  return remainsOf(range, rows.filter(isHome));
}

/** The shortest stretch that still has the most of the lines, if that is at least half of them. */
function remainsOf({ hashes, before, after }: PinnedRange, rows: readonly Row[]): FoundRange | undefined {
  const wanted = new Set(hashes);
  const reach = hashes.length * 2 + CONTEXT_LINES;
  let best: { first: number; last: number; count: number } | undefined;
  for (const [first, row] of rows.entries()) {
    if (!row.isTelling || !wanted.has(row.hash)) continue;
    const met = new Set<number>();
    let last = first;
    for (let next = first; next < Math.min(rows.length, first + reach); next++) {
      const { hash } = rows[next]!;
      if (!wanted.has(hash) || met.has(hash)) continue;
      met.add(hash);
      last = next;
    }
    if (!best || met.size > best.count || (met.size === best.count && last - first < best.last - best.first))
      best = { first, last, count: met.size };
  }
  if (!best || wanted.size < 2 || best.count * 2 < wanted.size) return undefined;

  // An edited first or last line is still inside, as long as its old neighbour is near.
  const { first, last, count } = best;
  const slack = wanted.size - count;
  const edgeAt = (from: number, step: number, neighbour: number | undefined): number => {
    for (let gap = 0; gap <= slack; gap++) {
      if (rows[from + step * (gap + 1)]?.hash === neighbour && rows[from + step * gap]) return from + step * gap;
    }
    return from;
  };
  return {
    start: rows[edgeAt(first, -1, before.at(-1))]!.line,
    end: rows[edgeAt(last, 1, after[0])]!.line,
    isChanged: true,
  };
}

function rowsOf(lines: readonly string[]): Row[] {
  return lines.flatMap((text, index) =>
    text.trim() ? [{ line: index + 1, hash: lineHash(text), isTelling: /[\p{L}\p{N}]/u.test(text) }] : [],
  );
}

function copiesOf(hashes: readonly number[], rows: readonly Row[]): number[] {
  return [...rows.keys()].filter((first) => hashes.every((hash, index) => rows[first + index]?.hash === hash));
}
