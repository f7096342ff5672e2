import { ALIAS, type EdgeType, type GraphEdge, type GraphNode, holderOf, pathOfId } from '../contracts/graph.ts';
import type { Via } from '../contracts/operations/uses.ts';
import type { GraphReader } from '../contracts/store.ts';
import { compareText, distinct, groupBy } from './collections.ts';
import { symbolsIn } from './nodes.ts';
import { onPossibleReceivers } from './receivers.ts';
import { lineReader } from './sources.ts';

const CALLS_SUPER_UNASKED = /\.(?:java|cs)$/;

/** An edge that leads to `target`, either directly or `via` a node that stands in for it. */
export interface Dependency {
  edge: GraphEdge;
  target: string;
  via?: Via;
  /** It holds only while the user runs on an instance of one of these classes. */
  receivers?: readonly string[];
}

/** A target, or a node whose calls and references reach it. */
export interface StandIn {
  id: string;
  target: GraphNode;
  as?: Via['as'];
}

/**
 * The edges of these types into the targets, and the calls and references that reach them under another name. Also
 * gives every name that they go by, for finding unresolved sites. It takes a few round trips however many targets.
 * `receiversOf` gives the classes on whose instances alone a target counts.
 */
export async function dependenciesOn(
  graph: GraphReader,
  targets: readonly GraphNode[],
  types: readonly EdgeType[],
  receiversOf?: (id: string) => readonly string[] | undefined,
): Promise<{ dependencies: Dependency[]; names: string[]; standIns: StandIn[] }> {
  const others = await Promise.all([
    overriddenBases(graph, targets),
    redeclaredFields(graph, targets),
    constructionOf(graph, targets),
  ]);
  let pending: StandIn[] = [...targets.map((target) => ({ id: target.id, target })), ...others.flat()];
  const seen = new Set(pending.map(keyOf));
  const names = new Set<string>();
  const dependencies: Dependency[] = [];
  let standIns: StandIn[] = [];

  while (pending.length > 0) {
    standIns = standIns.concat(pending);
    const edges = await graph.edgesTo(distinct(pending.map(({ id }) => id)), types);
    const incoming = groupBy(edges, (edge) => edge.to);
    const aliases: StandIn[] = [];
    for (const { id, target, as } of pending) {
      // All constructors share one name, which would match every unresolved call of any of them.
      if (as === undefined ? target.role !== 'constructor' : as === 'alias' || as === 'class') {
        names.add(as ? lastNameOf(id) : target.name);
      }
      const owner = as === 'base' ? target.parent : undefined;
      const receivers = receiversOf?.(target.id) ?? (owner && [owner]);
      for (const edge of incoming.get(id) ?? []) {
        const alias = edge.type === 'REFERENCES' &&
          edge.detail === ALIAS && { id: edge.from, target, as: 'alias' as const };
        if (alias && !seen.has(keyOf(alias))) {
          seen.add(keyOf(alias));
          aliases.push(alias);
        }
        if (as && edge.type !== 'CALLS' && edge.type !== 'REFERENCES') continue;
        dependencies.push({ edge, target: target.id, ...(as && { via: { id, as } }), ...(receivers && { receivers }) });
      }
    }
    pending = aliases;
  }
  const kept = await onPossibleReceivers(graph, await withoutSuperCalls(graph, dependencies));
  return { dependencies: kept.sort(inFixedOrder), names: [...names], standIns };
}

/**
 * In Java and C#, a constructor runs one of its base class without a word, so no edge shows it. `standIns` are those that
 * `dependenciesOn` gave.
 */
export async function implicitSuperCalls(
  graph: GraphReader,
  standIns: readonly StandIn[],
  receiversOf: (id: string) => readonly string[] | undefined,
): Promise<Dependency[]> {
  const bases = standIns.filter(({ as, target }) => as === 'class' && CALLS_SUPER_UNASKED.test(target.path));
  if (bases.length === 0) return [];
  const edges = await graph.edgesTo(distinct(bases.map(({ id }) => id)), ['EXTENDS']);
  const heirs = groupBy(edges, ({ to }) => to);
  const own = await constructorsOf(
    graph,
    edges.map(({ from }) => from),
  );
  const calls = bases.flatMap(({ id, target }) =>
    (heirs.get(id) ?? []).flatMap(({ from, evidence }) =>
      (own.get(from) ?? []).map((constructor): Dependency => ({
        edge: { type: 'CALLS', from: constructor.id, to: id, lines: [constructor.start], evidence },
        target: target.id,
        via: { id, as: 'class' },
        receivers: receiversOf(target.id),
      })),
    ),
  );
  return onPossibleReceivers(graph, calls);
}

function inFixedOrder(a: Dependency, b: Dependency): number {
  return (
    Number(!!a.via) - Number(!!b.via) ||
    compareText(a.edge.type, b.edge.type) ||
    compareText(a.edge.from, b.edge.from) ||
    compareText(a.target, b.target) ||
    compareText(a.edge.to, b.edge.to)
  );
}

/** A call of a base method may run its override. A constructor is never reached that way. */
async function overriddenBases(graph: GraphReader, targets: readonly GraphNode[]): Promise<StandIn[]> {
  const members = targets.filter(
    (node) => (node.type === 'Method' || node.type === 'Property') && node.role !== 'constructor',
  );
  return closure(
    members.map((target) => ({ id: target.id, target })),
    'base',
    async (ids) => (await graph.edgesFrom(ids, ['OVERRIDES'])).map((edge) => [edge.from, edge.to]),
  );
}

/** A field that a subclass declares or assigns again is still the same field of the instance. */
async function redeclaredFields(graph: GraphReader, targets: readonly GraphNode[]): Promise<StandIn[]> {
  return closure(
    targets.filter((node) => node.type === 'Property').map((target) => ({ id: target.id, target })),
    'heir',
    async (ids) => (await graph.edgesTo(ids, ['OVERRIDES'])).map((edge) => [edge.to, edge.from]),
  );
}

/** Instantiation names the class, or a subclass that inherits its constructor; `Base.__init__()` names the constructor. */
async function constructionOf(graph: GraphReader, targets: readonly GraphNode[]): Promise<StandIn[]> {
  const classes = targets.filter((node) => node.type === 'Class');
  const constructors = await constructorsOf(
    graph,
    classes.map((node) => node.id),
  );
  const owners = targets.flatMap((target): StandIn[] =>
    target.role === 'constructor' && target.parent ? [{ id: target.parent, target, as: 'class' }] : [],
  );
  const heirs = await closure(owners, 'class', async (ids) => {
    const edges = await graph.edgesTo(ids, ['EXTENDS']);
    const own = await constructorsOf(
      graph,
      edges.map((edge) => edge.from),
    );
    return edges.filter((edge) => !own.has(edge.from)).map((edge) => [edge.to, edge.from]);
  });
  return [
    ...classes.flatMap((target) =>
      (constructors.get(target.id) ?? []).map(({ id }): StandIn => ({ id, target, as: 'constructor' })),
    ),
    ...owners,
    ...heirs,
  ];
}

export async function constructorsOf(
  graph: GraphReader,
  classIds: readonly string[],
): Promise<Map<string | undefined, GraphNode[]>> {
  const symbols = await symbolsIn(graph, distinct(classIds.map(pathOfId)));
  return groupBy(
    symbols.filter((node) => node.role === 'constructor'),
    (node) => node.parent,
  );
}

/** All that repeated steps lead to from `start`, with one round trip for each level. */
async function closure(
  start: StandIn[],
  as: Via['as'],
  step: (ids: string[]) => Promise<[from: string, to: string][]>,
): Promise<StandIn[]> {
  const seen = new Set(start.map(keyOf));
  const found: StandIn[] = [];
  for (let level = start; level.length > 0;) {
    const steps = groupBy(await step(distinct(level.map(({ id }) => id))), ([from]) => from);
    level = level
      .flatMap(({ id, target }) => (steps.get(id) ?? []).map(([, to]) => ({ id: to, target, as })))
      .filter((next) => !seen.has(keyOf(next)) && seen.add(keyOf(next)));
    found.push(...level);
  }
  return found;
}

/**
 * `super().save()` and `Base.save(self)` run the base itself and no override, but their edges look like any other.
 * They are written in a method of the same name, so only those lines need reading.
 */
async function withoutSuperCalls(graph: GraphReader, dependencies: Dependency[]): Promise<Dependency[]> {
  const suspect = ({ edge, via }: Dependency): boolean =>
    via?.as === 'base' && lastNameOf(edge.from) === lastNameOf(edge.to);
  const lineOf = await lineReader(
    graph,
    dependencies.filter(suspect).map(({ edge }) => pathOfId(edge.from)),
  );
  return dependencies.flatMap((dependency) => {
    if (!suspect(dependency)) return dependency;
    const { edge } = dependency;
    const name = lastNameOf(edge.to);
    // The arguments may start on the next line.
    const isUnbound = (code: string): boolean =>
      code.includes(`.${name}(self`) ||
      (edge.from.includes('.py::') && code.trimEnd().endsWith(`${lastNameOf(holderOf(edge.to))}.${name}(`));
    const lines = edge.lines.filter((line) => {
      const code = lineOf(pathOfId(edge.from), line) ?? '';
      return !/\bsuper\b/.test(code) && !isUnbound(code);
    });
    return lines.length > 0 ? { ...dependency, edge: { ...edge, lines } } : [];
  });
}

function keyOf({ id, target }: StandIn): string {
  return `${id}\n${target.id}`;
}

function lastNameOf(id: string): string {
  return id.slice(Math.max(id.lastIndexOf('.'), id.lastIndexOf(':')) + 1).replace(/~\d+$/, '');
}
