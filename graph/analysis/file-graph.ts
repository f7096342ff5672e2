import {
  CODE_EDGE_TYPES,
  type GraphEdge,
  type GraphNode,
  packageNameOfId,
  pathOfId,
  qualifiedNameOfId,
} from '../../contracts/graph.ts';
import type { EdgeCounts } from '../../contracts/operations/structure/shapes.ts';
import type { GraphReader } from '../../contracts/store.ts';
import type { Context } from '../answers/context.ts';
import { batchesOf, compareText, distinct, groupBy } from '../collections.ts';
import { importsModule } from '../edges.ts';
import { sizeGuard } from '../repository-size.ts';
import { isInlineTest } from '../test-code.ts';
import { productFiles } from './file-roles.ts';
import { kept } from './kept.ts';

/** The product's files, and how they depend on each other. All of it is in path order. */
export interface FileGraph {
  paths: string[];
  links: FileLink[];
  /** Each outside package, with the files that import it. */
  packages: [name: string, importers: string[]][];
}

/** All the edges from one file into another. */
export interface FileLink extends EdgeCounts {
  from: string;
  to: string;
  /** The lines that import the file itself. There are none when it is reached through another file, or a type. */
  importLines: number[];
  /** The qualified names of what is used in `to`. The first `called` of them are called. */
  names: string[];
  called: number;
  /** The most telling of the edges, with its first line. */
  example: GraphEdge;
}

/** Their symbols and edges take many times the memory of the links that they come down to. */
const FILES_READ_AT_ONCE = 4000;
const PROOF_ORDER = ['CALLS', 'EXTENDS', 'IMPLEMENTS', 'IMPORTS', 'OVERRIDES', 'REFERENCES'];

export const fileGraphOf = kept('file-graph', async (context: Context): Promise<FileGraph> => {
  const paths = (await productFiles(context)).map(({ path }) => path);
  sizeGuard('An overview')(paths.length);
  const known = new Set(paths);
  const links: FileLink[] = [];
  const importers = new Map<string, string[]>();
  for (const batch of batchesOf(paths, FILES_READ_AT_ONCE)) {
    const { nodes, edges } = await codeIn(context.graph, batch);
    const tests = new Set(nodes.filter(isInlineTest).map(({ id }) => id));
    const byFile = groupBy(
      edges.filter(({ from }) => !tests.has(from)),
      (edge) => pathOfId(edge.from),
    );
    for (const from of batch) {
      const byTarget = groupBy(byFile.get(from) ?? [], (edge) => pathOfId(edge.to));
      for (const to of [...byTarget.keys()].sort()) {
        const outside = packageNameOfId(to);
        if (outside) (importers.get(outside) ?? importers.set(outside, []).get(outside)!).push(from);
        else if (to !== from && known.has(to)) links.push(linkOf(from, to, byTarget.get(to)!));
      }
    }
  }
  return { paths, links, packages: [...importers].sort(([a], [b]) => compareText(a, b)) };
});

/** The nodes of these files, and every edge that leaves one for code. */
export async function codeIn(
  graph: GraphReader,
  paths: readonly string[],
): Promise<{ nodes: GraphNode[]; edges: GraphEdge[] }> {
  if (paths.length === 0) return { nodes: [], edges: [] };
  const nodes = await graph.nodesInFiles(paths);
  const ids = nodes.map(({ id }) => id);
  return { nodes, edges: await graph.edgesFrom(ids, CODE_EDGE_TYPES) };
}

export function countEdges(edges: readonly GraphEdge[]): EdgeCounts {
  const counts = { imports: 0, calls: 0, others: 0 };
  for (const { type } of edges) counts[type === 'IMPORTS' ? 'imports' : type === 'CALLS' ? 'calls' : 'others']++;
  return counts;
}

/** For each file, how many others use it. */
export function usersIn({ links }: FileGraph): Map<string, number> {
  return new Map([...groupBy(links, ({ to }) => to)].map(([path, { length }]) => [path, length]));
}

export function totalOf({ imports, calls, others }: EdgeCounts): number {
  return imports + calls + others;
}

/** Using many things of a file is a closer tie than using one, but not in proportion. */
export function weightOf(link: FileLink): number {
  return Math.sqrt(link.names.length) || 0.5;
}

/** Calls and bases say more than imports and mentions. */
export function inProofOrder(a: GraphEdge, b: GraphEdge): number {
  return (
    PROOF_ORDER.indexOf(a.type) - PROOF_ORDER.indexOf(b.type) ||
    compareText(pathOfId(a.from), pathOfId(b.from)) ||
    a.lines[0]! - b.lines[0]! ||
    compareText(a.to, b.to) ||
    compareText(a.from, b.from)
  );
}

function linkOf(from: string, to: string, edges: readonly GraphEdge[]): FileLink {
  const imports = edges.filter(importsModule);
  const namesIn = (list: readonly GraphEdge[]): string[] =>
    distinct(list.flatMap((edge) => qualifiedNameOfId(edge.to) ?? [])).sort();
  const called = namesIn(edges.filter(({ type }) => type === 'CALLS'));
  const { detail: _, ...example } = edges.reduce((a, b) => (inProofOrder(b, a) < 0 ? b : a));
  return {
    from,
    to,
    ...countEdges(edges),
    importLines: distinct(imports.flatMap((edge) => edge.lines)).sort((a, b) => a - b),
    names: distinct([...called, ...namesIn(edges)]),
    called: called.length,
    example: { ...example, lines: example.lines.slice(0, 1) },
  };
}
