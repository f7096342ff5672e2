import { type GraphEdge, holderOf, OWN_INSTANCE, receiversOfEdge } from '../contracts/graph.ts';
import type { GraphReader } from '../contracts/store.ts';
import { distinct, groupBy } from './collections.ts';

/** A use of a member. With `receivers`, it counts only on an instance of one of those classes. */
interface MemberUse {
  edge: GraphEdge;
  receivers?: readonly string[];
}

/**
 * `region.save()` never runs the override in a sibling of `Region`, so such a use is dropped. A use on the user's own
 * instance keeps its `receivers`, since they then hold for the user too. Any other use loses them.
 */
export async function onPossibleReceivers<Use extends MemberUse>(graph: GraphReader, uses: Use[]): Promise<Use[]> {
  const wanted = distinct(uses.flatMap(({ edge, receivers = [] }) => (receiversOfEdge(edge) ? receivers : [])));
  const heirsOf = await hierarchyOf(graph, wanted, 'down');
  const basesOf = await hierarchyOf(graph, wanted.flatMap(heirsOf), 'up');
  // Two classes share instances when something extends both.
  const kin = new Map(wanted.map((id) => [id, new Set(heirsOf(id).flatMap(basesOf))]));

  return uses.flatMap((use) => {
    const { edge, receivers } = use;
    if (!receivers) return use;
    const written = receiversOfEdge(edge);
    const isKin = (other: string): boolean => receivers.some((id) => kin.get(id)!.has(other));
    // Where a function makes a base class, the edges do not show the way up to the member, and rule nothing out.
    const isKnown = written && receivers.every((id) => kin.get(id)!.has(holderOf(edge.to)));
    if (isKnown && !written.some(isKin)) return [];
    return isKnown && edge.detail === OWN_INSTANCE ? use : { ...use, receivers: undefined };
  });
}

/** Gives a function from each of these classes to itself and all that lie above or below it. */
async function hierarchyOf(
  graph: GraphReader,
  ids: readonly string[],
  direction: 'up' | 'down',
): Promise<(id: string) => string[]> {
  const next = new Map<string, string[]>();
  const [near, far] = direction === 'up' ? (['from', 'to'] as const) : (['to', 'from'] as const);
  for (let level = distinct(ids); level.length > 0;) {
    const edges = await graph[direction === 'up' ? 'edgesFrom' : 'edgesTo'](level, ['EXTENDS', 'IMPLEMENTS']);
    const byNear = groupBy(edges, (edge) => edge[near]);
    for (const id of level) next.set(id, byNear.get(id)?.map((edge) => edge[far]) ?? []);
    level = distinct(edges.map((edge) => edge[far])).filter((id) => !next.has(id));
  }
  return (id) => {
    const found = new Set([id]);
    for (const each of found) for (const other of next.get(each) ?? []) found.add(other);
    return [...found];
  };
}
