import { type GraphNode, qualifiedNameOfId } from '../../contracts/graph.ts';
import { searchedPath } from '../../contracts/search-terms.ts';
import type { GraphReader } from '../../contracts/store.ts';
import { idWithSlashes } from '../../contracts/text.ts';
import type { FileMatch } from './file-scores.ts';
import { nodeWeight } from './node-scores.ts';
import { roleOf } from './path-roles.ts';

/** Above any score that words alone can reach. */
const EXACT_NAME_SCORE = 10;
/** Counting uses means reading edges, which is worth it only for the likeliest namesakes. */
const COUNTED_NAMESAKES = 20;
const USE_WEIGHT = 0.5;

export interface ExactMatch {
  node: GraphNode;
  score: number;
  /** Known only when it had to be told from namesakes. */
  users?: number;
}

/** What the whole query names: `filter`, `QuerySet.filter()`, `query.QuerySet`, an id, a file name or a path's end. */
export async function exactlyNamed(graph: GraphReader, query: string): Promise<GraphNode[]> {
  const text = idWithSlashes(query.trim().replace(/^`(.*)`$|\(\)$/, '$1'));
  const dotted = `.${text.replace(/::|\//g, '.')}`;
  const names = [text, text.slice(text.lastIndexOf('/') + 1), dotted.slice(dotted.lastIndexOf('.') + 1)];
  return (await graph.nodesByName(names)).filter((node) => {
    if (node.name === text || node.id === text) return true;
    if (node.type === 'File') return `/${node.path}`.endsWith(`/${text}`);
    const { folder, name } = searchedPath(node.path);
    return `.${folder.replaceAll('/', '.')}${name}.${qualifiedNameOfId(node.id)}`.endsWith(dotted);
  });
}

/** Of namesakes, people most often mean a top-level one that is much used. */
export async function scoreNamesakes(
  graph: GraphReader,
  nodes: readonly GraphNode[],
  files: ReadonlyMap<string, FileMatch>,
): Promise<ExactMatch[]> {
  const roleWeight = (node: GraphNode): number => roleOf(node.path)?.weight ?? 1;
  const matches = nodes
    .map((node): ExactMatch => {
      const isTopLevel = (node.parent ?? node.path) === node.path;
      const standing = (isTopLevel ? 2 : 1) * nodeWeight(node) * roleWeight(node);
      return { node, score: EXACT_NAME_SCORE + standing + (files.get(node.path)?.score ?? 0) };
    })
    .sort((a, b) => b.score - a.score || (a.node.id < b.node.id ? -1 : 1));
  for (const match of matches.length > 1 ? matches.slice(0, COUNTED_NAMESAKES) : []) {
    const uses = await graph.edgesTo([match.node.id], ['CALLS', 'REFERENCES', 'EXTENDS', 'IMPLEMENTS', 'IMPORTS']);
    match.users = new Set(uses.map((edge) => edge.from)).size;
    match.score += USE_WEIGHT * Math.log1p(match.users) * roleWeight(match.node);
  }
  return matches;
}
