import { CODE_EDGE_TYPES, type GraphEdge, type GraphNode, packageNameOfId } from '../contracts/graph.ts';
import type { Connection } from '../contracts/operations/get-related.ts';
import type { GraphReader } from '../contracts/store.ts';
import { compareText } from './collections.ts';
import { constructorsOf } from './dependents.ts';
import { containment } from './edges.ts';
import { withContents } from './nodes.ts';

const MAX_VISITED = 50_000;

/** Walking along an edge, or against it, from the node `start`. */
type Step = { edge: GraphEdge; start: string; end: string };
type Stepper = (graph: GraphReader, ids: string[]) => Promise<Step[]>;

/** A chain of dependencies in either direction if there is one, and else any chain. A class or file stands for all that it holds. */
export async function shortestPath(
  graph: GraphReader,
  from: GraphNode,
  to: GraphNode,
  signal: AbortSignal | undefined,
): Promise<{ connection: Connection['connection']; edges: GraphEdge[] }> {
  const [first, second] = await Promise.all([endsOf(graph, from, to), endsOf(graph, to, from)]);
  const attempts = [
    ['forward', first, second, dependencySteps],
    ['backward', second, first, dependencySteps],
    ['mixed', first, second, anySteps],
  ] as const;
  for (const [connection, starts, goals, stepper] of attempts) {
    const edges = await breadthFirst(graph, starts, new Set(goals), stepper, signal);
    if (edges === 'gave_up') return { connection: edges, edges: [] };
    if (edges) return { connection, edges };
  }
  return { connection: 'none', edges: [] };
}

async function endsOf(graph: GraphReader, node: GraphNode, other: GraphNode): Promise<string[]> {
  const ids = (await withContents(graph, node)).map(({ id }) => id);
  return ids.includes(other.id) ? [node.id] : ids;
}

async function breadthFirst(
  graph: GraphReader,
  starts: string[],
  goals: Set<string>,
  stepper: Stepper,
  signal: AbortSignal | undefined,
): Promise<GraphEdge[] | 'gave_up' | undefined> {
  if (starts.some((id) => goals.has(id))) return [];
  const arrivals = new Map<string, Step | undefined>(starts.map((id) => [id, undefined]));
  for (let level = starts; level.length > 0;) {
    // Nothing bounds the distance, and each step is a round trip to the store.
    signal?.throwIfAborted();
    if (arrivals.size > MAX_VISITED) return 'gave_up';
    const steps = (await stepper(graph, level)).sort(
      (a, b) => compareText(a.edge.type, b.edge.type) || compareText(a.start, b.start) || compareText(a.end, b.end),
    );
    level = [];
    for (const step of steps) {
      // That two files import the same package does not connect them.
      if (arrivals.has(step.end) || packageNameOfId(step.end)) continue;
      arrivals.set(step.end, step);
      level.push(step.end);
      if (!goals.has(step.end)) continue;
      const edges: GraphEdge[] = [];
      for (let back: Step | undefined = step; back; back = arrivals.get(back.start)) edges.unshift(back.edge);
      return edges;
    }
  }
  return undefined;
}

/** Along edges, from a base method to its overrides, and from an instantiated class to its constructor. */
async function dependencySteps(graph: GraphReader, ids: string[]): Promise<Step[]> {
  const [outgoing, overrides, nodes] = await Promise.all([
    graph.edgesFrom(
      ids,
      CODE_EDGE_TYPES.filter((type) => type !== 'OVERRIDES'),
    ),
    graph.edgesTo(ids, ['OVERRIDES']),
    graph.nodesById(ids),
  ]);
  const classes = nodes.filter((node) => node.type === 'Class').map((node) => node.id);
  const constructors = await constructorsOf(graph, classes);
  const fixed = new Set(nodes.filter((node) => node.role === 'constructor').map((node) => node.id));
  return [
    ...outgoing.map(along),
    ...overrides.filter((edge) => !fixed.has(edge.to)).map(against),
    ...classes.flatMap((id) => constructors.get(id) ?? []).map((node) => along(containment(node))),
  ];
}

async function anySteps(graph: GraphReader, ids: string[]): Promise<Step[]> {
  const [outgoing, incoming, nodes] = await Promise.all([
    graph.edgesFrom(ids, CODE_EDGE_TYPES),
    graph.edgesTo(ids, CODE_EDGE_TYPES),
    graph.nodesById(ids),
  ]);
  const holders = nodes.filter((node) => node.type === 'Class' || node.type === 'Interface' || node.type === 'File');
  const held = new Set(holders.map((node) => node.id));
  const members = (await graph.nodesInFiles([...new Set(holders.map((node) => node.path))])).filter(
    (node) => node.parent && held.has(node.parent),
  );
  return [
    ...outgoing.map(along),
    ...incoming.map(against),
    ...nodes.filter((node) => node.parent).map((node) => against(containment(node))),
    ...members.map((node) => along(containment(node))),
  ];
}

function along(edge: GraphEdge): Step {
  return { edge, start: edge.from, end: edge.to };
}

function against(edge: GraphEdge): Step {
  return { edge, start: edge.to, end: edge.from };
}
