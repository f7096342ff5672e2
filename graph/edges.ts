import type { GraphEdge, GraphNode } from '../contracts/graph.ts';
import { folderOf } from './tree.ts';

/** The edge into a folder, file or symbol from what holds it. */
export function containment({ id, path, parent, start }: GraphNode): GraphEdge {
  return { type: 'CONTAINS', from: parent ?? folderOf(path), to: id, lines: parent ? [start] : [], evidence: 'exact' };
}

/** True for the import of a file or package, and false for that of one name in it. */
export function importsModule(edge: GraphEdge): boolean {
  return edge.type === 'IMPORTS' && edge.detail !== undefined;
}
