import { type GraphEdge, type GraphNode, symbolId } from '../contracts/graph.ts';
import type { GraphReader } from '../contracts/store.ts';
import { distinct } from './collections.ts';
import { nodeMap } from './nodes.ts';
import { type LineReader, lineReader } from './sources.ts';

const MAX_STATEMENT_LINES = 500;
const WILDCARD = /\bexport\s*(type\s*)?\*\s*from\b|\bimport\s*\*(?!\s*as\b)/;

/**
 * The import edges whose statements name a top-level symbol, directly or through modules that pass it on, each with
 * the lines that name it. Edges join files, so the statements themselves tell which names they take.
 */
export async function importsOf(graph: GraphReader, symbol: GraphNode): Promise<GraphEdge[]> {
  if (symbol.parent !== symbol.path) return [];
  const found: GraphEdge[] = [];
  const seen = new Set([symbol.path]);
  for (let modules = [symbol.path]; modules.length > 0;) {
    const edges = await graph.edgesTo(modules, ['IMPORTS']);
    const lineOf = await lineReader(
      graph,
      edges.map((edge) => edge.from),
    );
    const carriers: string[] = [];
    for (const edge of edges) {
      const lines = edge.lines.flatMap((line) => lineNaming(symbol.name, lineOf, edge.from, line) ?? []);
      if (lines.length > 0) found.push({ ...edge, lines });
      if (lines.length > 0 || edge.lines.some((line) => WILDCARD.test(lineOf(edge.from, line) ?? '')))
        carriers.push(edge.from);
    }
    const fresh = distinct(carriers).filter((path) => !seen.has(path));
    // A module with its own symbol of this name exports that one instead.
    const namesakes = await nodeMap(
      graph,
      fresh.map((path) => symbolId(path, symbol.name)),
    );
    modules = fresh.filter((path) => !namesakes.has(symbolId(path, symbol.name)));
    for (const path of fresh) seen.add(path);
  }
  return found;
}

function lineNaming(name: string, lineOf: LineReader, path: string, first: number): number | undefined {
  let open = 0;
  for (let line = first; line < first + MAX_STATEMENT_LINES; line++) {
    // Specifiers, comments and new names after `as` take nothing from the module.
    const code = (lineOf(path, line) ?? '').replace(
      /(["']).*?\1|(\/\/|#).*|\bfrom\s+[\p{ID_Continue}.]+|\bas\s+[\p{ID_Continue}$]+/gu,
      '',
    );
    if (code.split(/[^\p{ID_Continue}$]+/u).includes(name)) return line;
    open += code.split(/[({]/).length - code.split(/[)}]/).length;
    if (open <= 0 && !code.endsWith('\\')) break;
  }
  return undefined;
}
