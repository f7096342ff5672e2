import { type GraphEdge, pathOfId } from '../contracts/graph.ts';
import type { GraphReader } from '../contracts/store.ts';
import { type LineReader, lineReader } from './sources.ts';

const IMPORT_START =
  /^\s*(import\b\s*[^\s(.]|from\s+\S+\s+import\b|export\s*(type\s*)?[{*]|(const|let|var)\b[^=]*=\s*require\([^()]*\)[\w.]*;?\s*$)/;
/** Names, commas and at most a comment, as on the inner lines of an import list. */
const LIST_LINE = /^[\p{ID_Continue}$,\s\\]*([})](\s*from\b.*|;)?\s*)?((\/\/|#).*)?$/u;

/**
 * A name in an import or export list is stored as a reference from the file, on one edge with any real use by top-level
 * code. This moves those lines to an `IMPORTS` edge of their own, so that they never pass for uses.
 */
export async function withImportsApart(graph: GraphReader, edges: readonly GraphEdge[]): Promise<GraphEdge[]> {
  const mayImport = ({ type, from }: GraphEdge): boolean => type === 'REFERENCES' && from === pathOfId(from);
  const lineOf = await lineReader(
    graph,
    edges.filter(mayImport).map((edge) => edge.from),
  );
  return edges.flatMap((edge): GraphEdge[] => {
    if (!mayImport(edge)) return [edge];
    const imports = edge.lines.filter((line) => isInImport(lineOf, edge.from, line));
    const uses = edge.lines.filter((line) => !imports.includes(line));
    const parts: GraphEdge[] = [
      { ...edge, type: 'IMPORTS', lines: imports, detail: undefined },
      { ...edge, lines: uses },
    ];
    return parts.filter(({ lines }) => lines.length > 0);
  });
}

function isInImport(lineOf: LineReader, path: string, line: number): boolean {
  for (let at = line; at > 0; at--) {
    const code = lineOf(path, at) ?? '';
    // A statement that starts further up must still be open.
    if (IMPORT_START.test(code)) return at === line || /[({][^)}]*$|\\$/.test(code);
    if (!LIST_LINE.test(code) || (at < line && /^[^#/]*[})]/.test(code))) return false;
  }
  return false;
}
