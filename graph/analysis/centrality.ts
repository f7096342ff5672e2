import { symbolId } from '../../contracts/graph.ts';
import type { Context } from '../answers/context.ts';
import { remembered } from '../answers/remember.ts';
import { compareText } from '../collections.ts';
import { type FileGraph, fileGraphOf, weightOf } from './file-graph.ts';

/** Both maps run from the most central to the least. What is missing from them counts as 0. */
export interface Centrality {
  /** The PageRank of each file of the product. They add up to 1. */
  files: ReadonlyMap<string, number>;
  /** For each symbol that another file uses, the share of its file's rank that comes in through it. */
  symbols: ReadonlyMap<string, number>;
}

const DAMPING = 0.85;
/** The error shrinks by the damping in each round, so this leaves about a millionth. */
const ROUNDS = 85;

export const centralityOf = remembered(async (context: Context): Promise<Centrality> => {
  const graph = await fileGraphOf(context);
  const files = pageRank(graph, graph.paths);
  const leaving = weightsLeaving(graph);
  const symbols = new Map<string, number>();
  for (const link of graph.links) {
    const share = (DAMPING * files.get(link.from)! * weightOf(link)) / leaving.get(link.from)! / link.names.length;
    for (const name of link.names) {
      const id = symbolId(link.to, name);
      symbols.set(id, (symbols.get(id) ?? 0) + share);
    }
  }
  return { files, symbols: highestFirst(symbols) };
});

/** Every walk starts at one of `seeds`, which graphology's PageRank cannot be told. */
export function pageRank(graph: FileGraph, seeds: readonly string[]): Map<string, number> {
  const { paths, links } = graph;
  const places = new Map(paths.map((path, place) => [path, place]));
  const leaving = weightsLeaving(graph);
  const sources = Int32Array.from(links, (link) => places.get(link.from)!);
  const targets = Int32Array.from(links, (link) => places.get(link.to)!);
  const shares = Float64Array.from(links, (link) => (DAMPING * weightOf(link)) / leaving.get(link.from)!);
  const starts = seeds.map((path) => places.get(path)!);
  let ranks = new Float64Array(paths.length);
  for (let round = 0; round < ROUNDS; round++) {
    const next = new Float64Array(paths.length);
    let rest = 1;
    for (let link = 0; link < shares.length; link++) {
      const passed = ranks[sources[link]!]! * shares[link]!;
      next[targets[link]!]! += passed;
      rest -= passed;
    }
    for (const start of starts) next[start]! += rest / starts.length;
    ranks = next;
  }
  return highestFirst(paths.map((path, place) => [path, ranks[place]!]));
}

export function highestFirst(scores: Iterable<readonly [string, number]>): Map<string, number> {
  return new Map([...scores].sort((a, b) => b[1] - a[1] || compareText(a[0], b[0])));
}

function weightsLeaving({ links }: FileGraph): Map<string, number> {
  const weights = new Map<string, number>();
  for (const link of links) weights.set(link.from, (weights.get(link.from) ?? 0) + weightOf(link));
  return weights;
}
