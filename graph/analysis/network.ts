// The only file that loads graphology. Import it on demand.
import { DirectedGraph, UndirectedGraph } from 'graphology';
import louvainModule from 'graphology-communities-louvain';
import betweennessModule from 'graphology-metrics/centrality/betweenness.js';
import { compareText, groupBy } from '../collections.ts';

// Both are CommonJS, and their declarations wrongly promise a `default`.
const louvain = louvainModule as unknown as typeof louvainModule.default;
const betweenness = betweennessModule as unknown as typeof betweennessModule.default;

interface Link {
  from: string;
  to: string;
}

/** Louvain's communities, the largest first. Nodes are visited in a fixed order, so the same links give the same. */
export function clustersOf(links: readonly (Link & { weight: number })[]): string[][] {
  const graph = new UndirectedGraph<object, { weight: number }>();
  for (const { from, to, weight } of links) {
    if (from !== to) graph.updateEdge(from, to, (known) => ({ weight: (known.weight ?? 0) + weight }));
  }
  const communities = louvain(graph, { randomWalk: false });
  return [...groupBy(graph.nodes().sort(), (node) => communities[node]).values()].sort(
    (a, b) => b.length - a.length || compareText(a[0]!, b[0]!),
  );
}

/** For each node, the share of all shortest paths between others that pass through it. */
export function betweennessOf(links: readonly Link[]): [string, number][] {
  const graph = new DirectedGraph();
  for (const { from, to } of links) graph.mergeEdge(from, to);
  return graph.order < 3 ? [] : Object.entries(betweenness(graph, { getEdgeWeight: null }));
}
