import {
  CODE_EDGE_TYPES,
  type GraphEdge,
  type GraphNode,
  packageNameOfId,
  pathOfId,
  qualifiedNameOfId,
} from '../../contracts/graph.ts';
import type { GraphReader } from '../../contracts/store.ts';
import type { Context } from '../answers/context.ts';
import { compareText, distinct, groupBy } from '../collections.ts';
import { importsModule } from '../edges.ts';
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
  /** The qualified names of what is used in `to`. */
  names: string[];
}

export interface EdgeCounts {
  imports: number;
  calls: number;
  /** References, bases and overrides. */
  others: number;
}

export const fileGraphOf = kept('file-graph', async (context: Context): Promise<FileGraph> => {
  const paths = (await productFiles(context)).map(({ path }) => path);
  const known = new Set(paths);
  const { edges } = await codeIn(context.graph, paths);
  const byFile = groupBy(edges, (edge) => pathOfId(edge.from));
  const links: FileLink[] = [];
  const importers = new Map<string, string[]>();
  for (const from of paths) {
    const byTarget = groupBy(byFile.get(from) ?? [], (edge) => pathOfId(edge.to));
    for (const to of [...byTarget.keys()].sort()) {
      const outside = packageNameOfId(to);
      if (outside) (importers.get(outside) ?? importers.set(outside, []).get(outside)!).push(from);
      else if (to !== from && known.has(to)) links.push(linkOf(from, to, byTarget.get(to)!));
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

export function totalOf({ imports, calls, others }: EdgeCounts): number {
  return imports + calls + others;
}

/** Using many things of a file is a closer tie than using one, but not in proportion. */
export function weightOf(link: FileLink): number {
  return Math.sqrt(link.names.length) || 0.5;
}

function linkOf(from: string, to: string, edges: readonly GraphEdge[]): FileLink {
  const imports = edges.filter((edge) => edge.type === 'IMPORTS' && importsModule(edge));
  return {
    from,
    to,
    ...countEdges(edges),
    importLines: distinct(imports.flatMap((edge) => edge.lines)).sort((a, b) => a - b),
    names: distinct(edges.flatMap((edge) => qualifiedNameOfId(edge.to) ?? [])).sort(),
  };
}
