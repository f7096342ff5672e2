import { CODE_EDGE_TYPES, type GraphEdge, pathOfId } from '../../contracts/graph.ts';
import type { GroupLevel } from '../../contracts/features.ts';
import type { Declaration, EdgeCounts } from '../../contracts/operations/structure/shapes.ts';
import { codeIn, countEdges, fileGraphOf, inProofOrder, totalOf } from '../analysis/file-graph.ts';
import type { Context } from '../answers/context.ts';
import { compareText, distinct } from '../collections.ts';
import type { Grouping } from './model.ts';
import type { Selection } from './selection.ts';

/** Edges that run between the same two files, symbols or groups. */
export interface Relation extends EdgeCounts {
  from: string;
  to: string;
  /** The most telling of them. A relation that is only declared has none. */
  example?: GraphEdge;
  declared?: Declaration;
}

const knownTies = new WeakMap<Grouping, readonly Relation[]>();
const knownRelations = new WeakMap<Grouping, Partial<Record<GroupLevel, Relation[]>>>();

/** How the groups of a level depend on each other, by code or by declaration. The strongest come first. */
export async function relationsAt(context: Context, grouping: Grouping, level: GroupLevel): Promise<Relation[]> {
  const ties = await tiesOf(context, grouping);
  const known = knownRelations.get(grouping) ?? {};
  knownRelations.set(grouping, known);
  if (known[level]) return known[level];
  return (known[level] = aggregated([...ties, ...declarationsIn(grouping)], (id) =>
    grouping.above(id, level).map((group) => group.id),
  ));
}

/** Adds ties up by the parts that their ends are in. A tie whose ends share a part is inside it, and does not count. */
export function aggregated(ties: readonly Relation[], partsOf: (id: string) => readonly string[]): Relation[] {
  const homes = new Map<string, readonly string[]>();
  const homesOf = (id: string): readonly string[] => homes.get(id) ?? homes.set(id, partsOf(id)).get(id)!;
  const relations = new Map<string, Relation>();
  for (const tie of ties) {
    const [sources, targets] = [homesOf(tie.from), homesOf(tie.to)];
    for (const from of sources.filter((part) => !targets.includes(part))) {
      for (const to of targets.filter((part) => !sources.includes(part))) {
        const key = `${from}\n${to}`;
        const sum = relations.get(key) ?? relations.set(key, { from, to, imports: 0, calls: 0, others: 0 }).get(key)!;
        sum.imports += tie.imports;
        sum.calls += tie.calls;
        sum.others += tie.others;
        if (tie.declared) sum.declared ??= tie.declared;
        if (tie.example && (!sum.example || inProofOrder(tie.example, sum.example) < 0)) sum.example = tie.example;
      }
    }
  }
  return [...relations.values()].sort(
    (a, b) =>
      Number(!a.declared) - Number(!b.declared) ||
      totalOf(b) - totalOf(a) ||
      compareText(a.from, b.from) ||
      compareText(a.to, b.to),
  );
}

/** The links of all grouped code: by file where a file is in its features as a whole, and otherwise edge by edge. */
export async function tiesOf(context: Context, grouping: Grouping): Promise<readonly Relation[]> {
  const known = knownTies.get(grouping);
  if (known) return known;
  const { paths, links } = await fileGraphOf(context);
  const whole = new Set(paths);
  const members = grouping.features.flatMap((feature) => feature.members);
  const apart = new Set(members.filter((id) => !whole.has(id)).map(pathOfId));
  const { nodes, edges } = await codeIn(context.graph, [...apart]);
  const ids = nodes.map(({ id }) => id);
  const arriving = ids.length > 0 ? await context.graph.edgesTo(ids, CODE_EDGE_TYPES) : [];
  const ties = [
    ...links.filter(({ from, to }) => !apart.has(from) && !apart.has(to)),
    ...[...edges, ...arriving.filter(({ from }) => !apart.has(pathOfId(from)))].map(tieOf),
  ];
  knownTies.set(grouping, ties);
  return ties;
}

/** The same, and the links of those of these files that no feature holds, such as tests. */
export async function tiesWith(context: Context, grouping: Grouping, files: readonly string[]): Promise<Relation[]> {
  const loose = new Set(files.filter((path) => grouping.featuresHolding(path).length === 0));
  const isGrouped = (id: string): boolean => !loose.has(pathOfId(id)) && grouping.featuresHolding(id).length > 0;
  return [
    ...(await tiesOf(context, grouping)).filter(({ from }) => isGrouped(from)),
    ...(await codeIn(context.graph, [...loose])).edges.map(tieOf),
  ];
}

/** The connections that anchors and saved features declare, between features. */
export function declarationsIn(grouping: Grouping): Relation[] {
  return grouping.features.flatMap(({ id, connects }) =>
    connects.flatMap(({ to, source, place }) =>
      to ? [{ from: id, to, ...countEdges([]), declared: { source, ...place } }] : [],
    ),
  );
}

export function tieOf(edge: GraphEdge): Relation {
  return { from: edge.from, to: edge.to, ...countEdges([edge]), example: edge };
}

/** Every edge from one selection into another. When one holds the other, the outer stands for the rest of itself. */
export async function edgesBetween({ graph }: Context, from: Selection, to: Selection): Promise<GraphEdge[]> {
  const isInside = (inner: Selection, outer: Selection): boolean =>
    (inner.group?.members ?? (inner.level === 'folder' ? inner.files : [inner.id])).every(outer.holds);
  const [fromIsInner, toIsInner] = [isInside(from, to), isInside(to, from)];
  const isSource = (id: string): boolean => from.holds(id) && ((fromIsInner && !toIsInner) || !to.holds(id));
  const isTarget = (id: string): boolean => to.holds(id) && ((toIsInner && !fromIsInner) || !from.holds(id));
  const { edges } = await codeIn(graph, distinct(from.files));
  return edges.filter((edge) => isSource(edge.from) && isTarget(edge.to)).sort(inProofOrder);
}
