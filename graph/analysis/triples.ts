import { compareText } from '../collections.ts';
import { type FileLink, totalOf } from './file-graph.ts';

export interface Triple {
  files: string[];
  /** The edges of the least linked pair. */
  weakest: number;
  /** Each of the three depends on the next. */
  circular: boolean;
}

/** Three files of which each two are linked, in either direction. The most tightly linked come first. */
export function triplesIn(links: readonly FileLink[]): Triple[] {
  const edges = new Map<string, Map<string, number>>();
  for (const link of links)
    edges.set(link.from, (edges.get(link.from) ?? new Map<string, number>()).set(link.to, totalOf(link)));
  const count = (from: string, to: string): number => edges.get(from)?.get(to) ?? 0;
  const later = new Map<string, Set<string>>();
  for (const { from, to } of links) {
    const [first, second] = from < to ? [from, to] : [to, from];
    later.set(first, (later.get(first) ?? new Set<string>()).add(second));
  }
  const triples: Triple[] = [];
  for (const [a, neighbours] of later) {
    for (const b of neighbours) {
      for (const c of later.get(b) ?? []) {
        if (!neighbours.has(c)) continue;
        const forward = [count(a, b), count(b, c), count(c, a)];
        const backward = [count(b, a), count(c, b), count(a, c)];
        triples.push({
          files: [a, b, c],
          weakest: Math.min(...forward.map((each, pair) => each + backward[pair]!)),
          circular: forward.every(Boolean) || backward.every(Boolean),
        });
      }
    }
  }
  const byFile = (x: Triple, y: Triple, place: number): number => compareText(x.files[place]!, y.files[place]!);
  return triples.sort((x, y) => y.weakest - x.weakest || byFile(x, y, 0) || byFile(x, y, 1) || byFile(x, y, 2));
}
