import {
  type GraphEdge,
  holderOf,
  OWN_INSTANCE,
  pathOfId,
  qualifiedNameOfId,
  receiversOfEdge,
} from '../contracts/graph.ts';
import type { Via } from '../contracts/operations/uses.ts';
import type { GraphReader } from '../contracts/store.ts';
import { distinct, groupBy } from './collections.ts';
import { type LineReader, lineReader } from './sources.ts';

const HOLDS_CLASS = /\b(?:[Tt]ype|Class)[[<]|\btypeof\b|__subclasses__/;

/** A use of a member. With `receivers`, it counts only on an instance of one of those classes. */
interface MemberUse {
  edge: GraphEdge;
  target: string;
  via?: Via;
  receivers?: readonly string[];
}

/**
 * `region.save()` never runs the override in a sibling of `Region`, so such a use is dropped. A use on the user's own
 * instance keeps its `receivers`, since they then hold for the user too. Any other use loses them.
 */
export async function onPossibleReceivers<Use extends MemberUse>(graph: GraphReader, uses: Use[]): Promise<Use[]> {
  const wanted = distinct(
    uses.flatMap(({ edge, via, receivers = [] }) => (via?.as === 'class' || receiversOfEdge(edge) ? receivers : [])),
  );
  const heirsOf = await hierarchyOf(graph, wanted, 'down');
  const basesOf = await hierarchyOf(graph, wanted.flatMap(heirsOf), 'up');
  const heirs = new Map(wanted.map((id) => [id, new Set(heirsOf(id))]));
  // Two classes share instances when something extends both.
  const kin = new Map(wanted.map((id) => [id, new Set(heirsOf(id).flatMap(basesOf))]));

  const lineOf = await lineReader(
    graph,
    uses.flatMap(({ edge, via, receivers }) =>
      receivers && via?.as === 'class' && edge.type === 'REFERENCES' ? pathOfId(edge.from) : [],
    ),
  );

  return uses.flatMap((use) => {
    const { edge, receivers } = use;
    if (!receivers) return use;
    const isKin = (other: string): boolean => receivers.some((id) => kin.get(id)!.has(other));
    // Where a function makes a base class, the edges do not show the way up to the member, and rule nothing out.
    const leadsUpTo = (member: string): boolean => receivers.every((id) => kin.get(id)!.has(holderOf(member)));
    if (use.via?.as === 'class') {
      const onAny = { ...use, receivers: undefined };
      if (!leadsUpTo(use.target) || receivers.some((id) => heirs.get(id)!.has(edge.to))) return onAny;
      if (!isKin(edge.to)) return [];
      if (mayMakeSubclass(edge, lineOf)) return onAny;
      // A subclass's call of `super` is a call of the base class too.
      return edge.type === 'CALLS' && isKin(holderOf(edge.from)) ? use : [];
    }
    const written = receiversOfEdge(edge);
    const isKnown = written && leadsUpTo(edge.to);
    if (isKnown && !written.some(isKin)) return [];
    return isKnown && edge.detail === OWN_INSTANCE ? use : { ...use, receivers: undefined };
  });
}

/** Only a variable that holds a class, as in `cls()`, can make another than the one that its edge leads to. */
function mayMakeSubclass({ type, from, to, lines, evidence }: GraphEdge, lineOf: LineReader): boolean {
  if (type === 'CALLS') return evidence !== 'exact';
  const name = qualifiedNameOfId(to)!;
  return lines
    .map((line) => lineOf(pathOfId(from), line) ?? '')
    .some((code) => !code.includes(name) || HOLDS_CLASS.test(code));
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
