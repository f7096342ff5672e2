import type { GraphEdge, GraphNode } from '../../contracts/graph.ts';
import { EDGE_TYPES, EVIDENCE, NODE_TYPES } from '../../contracts/graph.ts';
import type { Marks } from '../../contracts/marks.ts';
import { pack, unpack } from './packing.ts';

// In the rows below, ids are stored without the path that they start with.

type Optional<Key extends keyof GraphNode> = NonNullable<GraphNode[Key]> | null;
type NodeRow = [
  id: string,
  type: number,
  name: string,
  start: number,
  end: number,
  parent: Optional<'parent'>,
  signature: Optional<'signature'>,
  doc: Optional<'doc'>,
  exported: Optional<'exported'>,
  role: Optional<'role'>,
  marks?: Marks,
];

/** Every search needs all marked nodes, and must not read the outlines around them. */
export function packOutline(
  path: string,
  nodes: readonly GraphNode[],
): { outline: string; names: string[]; marked: string | null } {
  const marked = nodes.filter((node) => node.marks);
  return {
    outline: packNodes(path, nodes),
    names: [...new Set(nodes.map((node) => node.name))],
    marked: marked.length > 0 ? packNodes(path, marked) : null,
  };
}

function packNodes(path: string, nodes: readonly GraphNode[]): string {
  return pack(
    nodes.map((node): NodeRow => {
      const row: NodeRow = [
        node.id.slice(path.length),
        NODE_TYPES.indexOf(node.type),
        node.name,
        node.start,
        node.end,
        node.parent?.slice(path.length) ?? null,
        node.signature ?? null,
        node.doc ?? null,
        node.exported ?? null,
        node.role ?? null,
      ];
      if (node.marks) row.push(node.marks);
      return row;
    }),
  );
}

export function unpackNodes(path: string, json: string): GraphNode[] {
  return unpack<NodeRow[]>(json).map(([id, type, name, start, end, parent, signature, doc, exported, role, marks]) => {
    const node: GraphNode = { id: path + id, type: NODE_TYPES[type]!, name, path, start, end };
    if (parent !== null) node.parent = path + parent;
    if (signature !== null) node.signature = signature;
    if (doc !== null) node.doc = doc;
    if (exported !== null) node.exported = exported;
    if (role !== null) node.role = role;
    if (marks) node.marks = marks;
    return node;
  });
}

type EdgeRow = [type: number, from: string, to: string, lines: number[], evidence: number, detail?: string];

/** For edges that all run from the file `source` to ids that start with `target`. */
export function packEdges(source: string, target: string, edges: readonly GraphEdge[]): string {
  return pack(
    edges.map(({ type, from, to, lines, evidence, detail }): EdgeRow => {
      const row: EdgeRow = [
        EDGE_TYPES.indexOf(type),
        from.slice(source.length),
        to.slice(target.length),
        lines,
        EVIDENCE.indexOf(evidence),
      ];
      if (detail !== undefined) row.push(detail);
      return row;
    }),
  );
}

export function unpackEdges(source: string, target: string, json: string): GraphEdge[] {
  return unpack<EdgeRow[]>(json).map(([type, from, to, lines, evidence, detail]) => {
    const edge: GraphEdge = {
      type: EDGE_TYPES[type]!,
      from: source + from,
      to: target + to,
      lines,
      evidence: EVIDENCE[evidence]!,
    };
    if (detail !== undefined) edge.detail = detail;
    return edge;
  });
}
