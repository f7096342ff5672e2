import { type GraphEdge, type GraphNode, pathOfId } from '../contracts/graph.ts';
import type { GraphReader } from '../contracts/store.ts';
import { distinct, groupBy } from './collections.ts';
import { inSourceOrder, nodeMap, symbolsIn } from './nodes.ts';
import { folderOf } from './tree.ts';

const PARTIAL = /\bpartial\b/;

/** What a file or symbol holds directly. A type also has what is written apart from it. `incoming` are the edges to it. */
export async function membersOf(
  graph: GraphReader,
  owner: GraphNode,
  incoming: readonly GraphEdge[],
): Promise<GraphNode[]> {
  const [parts, attached] = await Promise.all([partsOf(graph, owner), attachedTo(graph, owner, incoming)]);
  const symbols = await symbolsIn(graph, distinct(parts.map(({ path }) => path)));
  const held = symbols.filter(({ parent }) => parts.some(({ id }) => id === parent));
  return [...held, ...attached].sort(
    (a, b) => Number(b.path === owner.path) - Number(a.path === owner.path) || inSourceOrder(a, b),
  );
}

/** The graph has no namespaces, so only the parts in one folder are taken for one class. */
async function partsOf(graph: GraphReader, type: GraphNode): Promise<GraphNode[]> {
  const isPart = ({ signature = '' }: GraphNode): boolean => PARTIAL.test(signature);
  if ((type.type !== 'Class' && type.type !== 'Interface') || !isPart(type)) return [type];
  return (await graph.nodesByName([type.name])).filter(
    (node) => isPart(node) && nameIn(node.id) === nameIn(type.id) && folderOf(node.path) === folderOf(type.path),
  );
}

/** Such a member is held by its file, is named after its type, and refers to it. */
async function attachedTo(graph: GraphReader, type: GraphNode, incoming: readonly GraphEdge[]): Promise<GraphNode[]> {
  const named = incoming.filter(
    ({ type: edge, from }) =>
      edge === 'REFERENCES' && from !== pathOfId(from) && nameIn(from).startsWith(`${type.name}.`),
  );
  const nodes = [
    ...(
      await nodeMap(
        graph,
        named.map(({ from }) => from),
      )
    ).values(),
  ].filter(({ parent, path }) => parent === path);
  if (nodes.length === 0) return [];
  // It may also refer to a namesake of its type. Its own is the one beside it, or else the first.
  const edges = await graph.edgesFrom(
    nodes.map(({ id }) => id),
    ['REFERENCES'],
  );
  const namesakes = groupBy(
    edges.filter(({ to }) => nameIn(to) === nameIn(type.id)),
    ({ from }) => from,
  );
  const isFar = ({ from, to }: GraphEdge): number => Number(folderOf(pathOfId(from)) !== folderOf(pathOfId(to)));
  return nodes.filter(
    ({ id }) => namesakes.get(id)?.sort((a, b) => isFar(a) - isFar(b) || a.lines[0]! - b.lines[0]!)[0]!.to === type.id,
  );
}

function nameIn(id: string): string {
  return id.slice(pathOfId(id).length + '::'.length);
}
