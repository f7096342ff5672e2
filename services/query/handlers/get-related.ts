import { CODE_EDGE_TYPES, type EdgeType, type GraphEdge, type GraphNode, pathOfId } from '../../../contracts/graph.ts';
import type { Connection, getRelated, Link, Neighbours } from '../../../contracts/operations/get-related.ts';
import type { GraphReader } from '../../../contracts/store.ts';
import { compareText } from '../../../graph/collections.ts';
import { MAX_FOLLOWED } from '../../../graph/impact.ts';
import { membersOf } from '../../../graph/members.ts';
import { nodeMap } from '../../../graph/nodes.ts';
import { shortestPath } from '../../../graph/shortest-path.ts';
import { blindSpotsFor } from '../../../graph/answers/blind-spots.ts';
import type { Context, InputOf } from '../../../graph/answers/context.ts';
import { requireTarget } from '../../../graph/answers/targets.ts';
import { viewOf } from '../../../graph/answers/views.ts';

const EDGE_ORDER: EdgeType[] = ['EXTENDS', 'IMPLEMENTS', 'OVERRIDES', 'CALLS', 'IMPORTS', 'REFERENCES'];

export async function answerRelated(
  context: Context,
  input: InputOf<typeof getRelated>,
): Promise<Neighbours | Connection> {
  const target = await requireTarget(context, input.target, ['symbol', 'file']);
  if (input.to === undefined) return neighbours(context, target, input.depth ?? 1);

  const to = await requireTarget(context, input.to, ['symbol', 'file']);
  const { connection, edges } = await shortestPath(context.graph, target, to, context.call.session.signal);
  const window = context.pager.window(edges);
  const ends = await nodeMap(
    context.graph,
    window.map((edge) => edge.to),
  );
  const shown = window.map((edge) => linkOf(edge, ends));
  return context.answer(edges.length, shown, (steps) => ({
    target: viewOf(target),
    to: viewOf(to),
    connection,
    steps,
  }));
}

async function neighbours(context: Context, target: GraphNode, depth: number): Promise<Neighbours> {
  const { graph } = context;
  const [{ outgoing, truncated }, edgesIn, sites, blindSpots] = await Promise.all([
    outgoingWithin(graph, target.id, depth),
    graph.edgesTo([target.id], CODE_EDGE_TYPES),
    graph.unresolvedInFiles([target.path]),
    blindSpotsFor(context, [target.name], [target.path]),
  ]);
  const members = await membersOf(graph, target, edgesIn);
  const apart = new Set(members.filter(({ parent }) => parent !== target.id).map(({ id }) => id));
  const incoming = edgesIn
    .filter(({ from, type }) => from !== target.id && !(type === 'REFERENCES' && apart.has(from)))
    .sort(inReadingOrder)
    .map((edge) => ({ edge, distance: 0 }));
  const unresolved = sites
    .filter((site) => site.from === target.id && site.kind === 'call')
    .map(({ name, lines }) => ({ name, line: lines[0]! }))
    .sort((a, b) => a.line - b.line || compareText(a.name, b.name));

  const all = [...outgoing, ...unresolved, ...members, ...incoming];
  const window = context.pager.window(all);
  const ends = await nodeMap(
    graph,
    window.flatMap((item) => ('edge' in item ? item.edge.to : [])),
  );
  const totals = {
    outgoing: outgoing.length,
    incoming: incoming.length,
    members: members.length,
    unresolved: unresolved.length,
  };
  return context.answer(all.length, window, (items) => {
    const links = items.filter((item) => 'edge' in item);
    return {
      target: viewOf(target),
      totals,
      ...(truncated && { truncated }),
      outgoing: links
        .filter(({ distance }) => distance > 0)
        .map(({ edge, distance }) => ({ ...linkOf(edge, ends), distance })),
      unresolved: items.filter((item) => 'line' in item),
      members: items.filter((item) => 'id' in item).map(viewOf),
      incoming: links.filter(({ distance }) => distance === 0).map(({ edge }) => linkOf(edge, ends)),
      blind_spots: blindSpots,
    };
  });
}

/** Only what the target depends on is followed further. The other way is the work of `get_impact`. */
async function outgoingWithin(
  graph: GraphReader,
  id: string,
  depth: number,
): Promise<{ outgoing: { edge: GraphEdge; distance: number }[]; truncated: boolean }> {
  const outgoing: { edge: GraphEdge; distance: number }[] = [];
  const seen = new Set([id]);
  let truncated = false;
  for (let distance = 1, level = [id]; distance <= depth && level.length > 0; distance++) {
    truncated ||= level.length > MAX_FOLLOWED;
    const edges = await graph.edgesFrom(level.slice(0, MAX_FOLLOWED), CODE_EDGE_TYPES);
    level = [];
    for (const edge of edges.sort(inReadingOrder)) {
      if (distance === 1 || !seen.has(edge.to)) outgoing.push({ edge, distance });
      if (!seen.has(edge.to)) level.push(edge.to);
      seen.add(edge.to);
    }
  }
  return { outgoing, truncated };
}

function inReadingOrder(a: GraphEdge, b: GraphEdge): number {
  return (
    EDGE_ORDER.indexOf(a.type) - EDGE_ORDER.indexOf(b.type) ||
    compareText(pathOfId(a.from), pathOfId(b.from)) ||
    a.lines[0]! - b.lines[0]! ||
    compareText(a.from, b.from) ||
    compareText(a.to, b.to)
  );
}

function linkOf({ type, from, to, lines, evidence }: GraphEdge, nodes: Map<string, GraphNode>): Link {
  const end = nodes.get(to);
  const symbol = end && end.type !== 'File' && type !== 'CONTAINS';
  return {
    type,
    from,
    to,
    path: pathOfId(from),
    line: lines[0]!,
    ...(symbol && { defined_at: `${end.path}:${end.start}` }),
    evidence,
  };
}
