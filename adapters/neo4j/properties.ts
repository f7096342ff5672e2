import neo4j from 'neo4j-driver';
import type { EdgeType, Evidence, GraphEdge, GraphNode, NodeType, SymbolRole } from '../../contracts/graph.ts';
import { bufferOf, pack, unpack } from '../storage/packing.ts';
import type { Parameters } from './connection.ts';

/** An indexed value must stay under about 8 kB. */
const LONGEST_INDEXED_NAME = 1000;

export function nodeProperties(node: GraphNode, position: number): Parameters {
  const { id, type, name, path, start, end, parent, signature, doc, exported, role, marks } = node;
  return {
    id: escaped(id),
    type,
    ...nameProperties(name),
    path: escaped(path),
    start: neo4j.int(start),
    end: neo4j.int(end),
    position: neo4j.int(position),
    parent: parent && escaped(parent),
    signature: signature && escaped(signature),
    doc: doc && escaped(doc),
    exported,
    role,
    marks: marks && pack(marks),
  };
}

export function nameProperties(name: string): { name: string; fullName?: string } {
  if (name.length <= LONGEST_INDEXED_NAME) return { name: escaped(name) };
  return { name: escaped(name.slice(0, LONGEST_INDEXED_NAME)), fullName: escaped(name) };
}

/** The Cypher that makes a `NodeRow` of `n`. */
export const NODE_ROW = `[n.id, n.type, coalesce(n.fullName, n.name), n.path, n.start, n.end,
  n.parent, n.signature, n.doc, n.exported, n.role, n.marks]`;

export type NodeRow = [
  id: string,
  type: NodeType,
  name: string,
  path: string,
  start: number,
  end: number,
  parent: string | null,
  signature: string | null,
  doc: string | null,
  exported: boolean | null,
  role: SymbolRole | null,
  marks: string | null,
];

export function nodeOfRow([
  id,
  type,
  name,
  path,
  start,
  end,
  parent,
  signature,
  doc,
  exported,
  role,
  marks,
]: NodeRow): GraphNode {
  const node: GraphNode = { id: unescaped(id), type, name: unescaped(name), path: unescaped(path), start, end };
  if (parent !== null) node.parent = unescaped(parent);
  if (signature !== null) node.signature = unescaped(signature);
  if (doc !== null) node.doc = unescaped(doc);
  if (exported !== null) node.exported = exported;
  if (role !== null) node.role = role;
  if (marks !== null) node.marks = unpack(marks);
  return node;
}

/** The Cypher that makes an `EdgeRow` of `(a)-[edge]->(b)`. */
export const EDGE_ROW = '[type(edge), a.id, b.id, edge.lines, edge.evidence, edge.detail]';

export type EdgeRow = [EdgeType, from: string, to: string, lines: number[], Evidence, detail: string | null];

export function edgeOfRow([type, from, to, lines, evidence, detail]: EdgeRow): GraphEdge {
  const edge: GraphEdge = { type, from: unescaped(from), to: unescaped(to), lines, evidence };
  if (detail !== null) edge.detail = unescaped(detail);
  return edge;
}

/** Bolt sends UTF-8, which has no lone surrogates. They are spelled out after U+FFFD, and so is U+FFFD itself. */
export function escaped(text: string): string {
  return text.replace(/[\p{Cs}\ufffd]/gu, (unit) => `\ufffd${unit.charCodeAt(0).toString(16)}`);
}

export function unescaped(text: string): string {
  return text.replace(/\ufffd(.{4})/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

/** The driver copies byte arrays a byte at a time, and strings at once. */
export function base64Of(view: ArrayBufferView): string {
  return bufferOf(view).toString('base64');
}
