import { type GraphNode, packageNameOfId } from '../contracts/graph.ts';
import type { GraphReader } from '../contracts/store.ts';
import { compareText, distinct } from './collections.ts';

export async function nodeMap(graph: GraphReader, ids: Iterable<string>): Promise<Map<string, GraphNode>> {
  const wanted = distinct(ids);
  return new Map((wanted.length > 0 ? await graph.nodesById(wanted) : []).map((node) => [node.id, node]));
}

/** By file, then from top to bottom, with each symbol before those inside it. */
export function inSourceOrder(a: GraphNode, b: GraphNode): number {
  return compareText(a.path, b.path) || a.start - b.start || b.end - a.end || compareText(a.id, b.id);
}

/** Of one file's symbols, the narrowest that holds the line. Of two with one range, the outer. */
export function innermostAt<Symbol extends Pick<GraphNode, 'start' | 'end'>>(
  symbols: readonly Symbol[],
  line: number,
): Symbol | undefined {
  let best: Symbol | undefined;
  for (const symbol of symbols) {
    if (symbol.start > line || symbol.end < line) continue;
    if (!best || symbol.end - symbol.start < best.end - best.start) best = symbol;
  }
  return best;
}

export async function symbolsIn(graph: GraphReader, paths: readonly string[]): Promise<GraphNode[]> {
  if (paths.length === 0) return [];
  return (await graph.nodesInFiles(paths)).filter((node) => node.type !== 'File').sort(inSourceOrder);
}

export function isFunction({ type }: { type: string }): boolean {
  return type === 'Function' || type === 'Method';
}

/** A file or symbol, with every symbol inside it. */
export async function withContents(graph: GraphReader, node: GraphNode): Promise<GraphNode[]> {
  if (isFunction(node)) return [node];
  const symbols = await symbolsIn(graph, [node.path]);
  return [node, ...symbols.filter((symbol) => node.type === 'File' || symbol.id.startsWith(`${node.id}.`))];
}

export function packageNode(id: string): GraphNode {
  return { id, type: 'Package', name: packageNameOfId(id) ?? id, path: '', start: 0, end: 0 };
}
