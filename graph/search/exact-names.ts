import { type GraphNode, qualifiedNameOfId } from '../../contracts/graph.ts';
import { searchedPath } from '../../contracts/search-terms.ts';
import type { GraphReader } from '../../contracts/store.ts';

/** What the whole query names: `filter`, `QuerySet.filter()`, `query.QuerySet`, an id, a file name or a path's end. */
export async function exactlyNamed(graph: GraphReader, query: string): Promise<GraphNode[]> {
  const text = query.trim().replace(/^`(.*)`$|\(\)$/, '$1');
  const dotted = `.${text.replace(/::|\//g, '.')}`;
  const names = [text, text.slice(text.lastIndexOf('/') + 1), dotted.slice(dotted.lastIndexOf('.') + 1)];
  return (await graph.nodesByName(names)).filter((node) => {
    if (node.name === text || node.id === text) return true;
    if (node.type === 'File') return `/${node.path}`.endsWith(`/${text}`);
    const { folder, name } = searchedPath(node.path);
    return `.${folder.replaceAll('/', '.')}${name}.${qualifiedNameOfId(node.id)}`.endsWith(dotted);
  });
}
