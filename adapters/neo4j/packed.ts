import { type EdgeType, type GraphEdge, keyOfId, type KeyType } from '../../contracts/graph.ts';
import { groupBy } from '../../contracts/group-by.ts';
import { packEdges } from '../storage/graph-rows.ts';
import type { Parameters } from './connection.ts';

// A file's edges, like its outline, are also kept as text, which crosses from the server many times faster than rows do.

/** For the file's `Links`: one property for each type of edge, and each type of key that it leads to. */
export function packedEdges(path: string, edges: readonly GraphEdge[]): Parameters {
  const groups = groupBy(edges, ({ type, to }) => edgeProperty(type, keyOfId(to)?.type));
  return Object.fromEntries(Array.from(groups, ([name, group]) => [name, packEdges(path, '', group)]));
}

/** Without `to`, it starts the names of all properties with edges of that type. */
export function edgeProperty(type: EdgeType, to?: KeyType): string {
  return `${type}_${to ?? ''}`;
}

/** The Cypher for the packed edges of `n` whose properties start with one of `$starts`. */
export const PACKED_EDGES = '[name IN keys(n) WHERE any(start IN $starts WHERE name STARTS WITH start) | n[name]]';
