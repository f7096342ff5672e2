import { type GraphEdge, type GraphNode, pathOfId, type UnresolvedSite } from '../../contracts/graph.ts';
import type { Step } from '../../contracts/operations/structure/get-feature-trace.ts';
import { codeIn } from '../analysis/file-graph.ts';
import type { Context } from '../answers/context.ts';
import { compareText, distinct, groupBy } from '../collections.ts';
import { inSourceOrder, isFunction, nodeMap } from '../nodes.ts';
import type { EntryPoint, Group, Grouping } from './model.ts';

interface Call {
  edge: GraphEdge;
  callee: GraphNode;
  how: NonNullable<Step['how']>;
}

interface Code {
  nodes: GraphNode[];
  calls: Map<string, Call[]>;
  unresolved: Map<string, UnresolvedSite[]>;
}

interface Start {
  node: GraphNode;
  entry?: EntryPoint;
}

interface Branch {
  node: GraphNode;
  call?: Call;
  branches: Branch[];
  repeated?: boolean;
}

/** Of one chain among a feature's many, and of the one chain from a symbol that was asked for. */
const BRIEF = { steps: 12, calls: 4 };
const FULL = { steps: 300, calls: 40 };
const WHOLE = { steps: Infinity, calls: Infinity };
const MAX_CHAINS = 100;
const CHAINS_OF_A_FILE_OR_CLASS = 3;

/**
 * The call chains of a feature, from `start` or else from its entry points. A chain follows the feature's own code, and
 * shows each call that leaves it as a last step.
 */
export async function chainsOf(
  context: Context,
  grouping: Grouping,
  feature: Group,
  start?: GraphNode,
): Promise<Step[]> {
  const tracer = new Tracer(grouping, feature, await callsIn(context, feature));
  const starts = start ? tracer.startsIn(start, MAX_CHAINS).map((node): Start => ({ node })) : tracer.waysIn();
  const limits = start && isFunction(start) ? FULL : BRIEF;
  const chains: Step[][] = [];
  for (const { node, entry } of starts) {
    if (chains.length === MAX_CHAINS) break;
    if (tracer.traced.has(node.id)) continue;
    const steps = tracer.stepsOf(tracer.grow(node, limits));
    if (entry?.id === node.id) steps[0]!.entry = { kind: entry.kind, label: entry.label };
    chains.push(steps);
  }
  return chains.flat();
}

/** The same chains with no step left out, each complete in itself. `leftOut` counts the ways in that none reaches. */
export async function wholeChainsOf(
  context: Context,
  grouping: Grouping,
  feature: Group,
  start?: GraphNode,
): Promise<{ chains: Step[][]; leftOut: number }> {
  const code = await callsIn(context, feature);
  const tracer = new Tracer(grouping, feature, code);
  const waysIn = start ? tracer.startsIn(start, Infinity).map((node): Start => ({ node })) : tracer.waysIn();
  // A function that no chain reaches is a chain of its own.
  const rest = code.nodes.filter(
    (node) =>
      isFunction(node) &&
      grouping.featuresHolding(node.id).includes(feature) &&
      (!start || (!isFunction(start) && node.parent === start.id)),
  );
  const chains: Step[][] = [];
  const reached = new Set<string>();
  let leftOut = 0;
  for (const { node, entry } of [...waysIn, ...rest.sort(inSourceOrder).map((each): Start => ({ node: each }))]) {
    // A route has a flow of its own, though the code that registers it leads there too.
    const isEntry = entry?.id === node.id && entry.kind !== 'used' && !chains.some(([first]) => first!.id === node.id);
    if (reached.has(node.id) && !isEntry) continue;
    reached.add(node.id);
    if (chains.length === MAX_CHAINS) {
      leftOut++;
      continue;
    }
    tracer.traced.clear();
    const steps = tracer.stepsOf(tracer.grow(node, WHOLE));
    if (entry?.id === node.id) steps[0]!.entry = { kind: entry.kind, label: entry.label };
    for (const { id } of steps) reached.add(id);
    chains.push(steps);
  }
  return { chains, leftOut };
}

class Tracer {
  /** The symbols whose calls some chain already shows. */
  readonly traced = new Set<string>();
  readonly #reaches = new Map<string, number>();
  readonly #inside = new Map<string, boolean>();
  readonly #uncalled: GraphNode[];

  constructor(
    private readonly grouping: Grouping,
    private readonly feature: Group,
    private readonly code: Code,
  ) {
    const called = new Set([...code.calls.values()].flatMap((list) => list.map(({ callee }) => callee.id)));
    this.#uncalled = code.nodes
      .filter((node) => isFunction(node) && !called.has(node.id) && this.#reachOf(node.id) > 0)
      .sort(this.#furthestFirst);
  }

  /** The true entry points, then what other features use, then whatever else nothing in the feature calls. */
  waysIn(): Start[] {
    const nodes = new Map(this.code.nodes.map((node) => [node.id, node]));
    const starts = this.feature.entryPoints.flatMap((entry) => {
      const node = nodes.get(entry.id);
      return node ? this.startsIn(node, CHAINS_OF_A_FILE_OR_CLASS).map((each) => ({ node: each, entry })) : [];
    });
    const used = starts.filter(({ node, entry }) => entry.kind === 'used' && this.#reachOf(node.id) > 0);
    return [
      ...starts.filter(({ entry }) => entry.kind !== 'used'),
      ...used.sort((a, b) => this.#furthestFirst(a.node, b.node)),
      ...this.#uncalled.map((node) => ({ node })),
    ];
  }

  /** A file or class is entered through the functions in it. */
  startsIn(node: GraphNode, most: number): GraphNode[] {
    if (isFunction(node)) return [node];
    const inner =
      node.type === 'File'
        ? this.#uncalled.filter(({ path }) => path === node.id)
        : this.code.nodes.filter((each) => isFunction(each) && each.parent === node.id).sort(this.#furthestFirst);
    return [node, ...inner.slice(0, most)].filter(({ id }) => this.#reachOf(id) > 0);
  }

  /** Breadth first, so that a short chain shows each stage and not the whole of the first. */
  grow(node: GraphNode, limits: typeof BRIEF): Branch {
    const queue: Branch[] = [{ node, branches: [] }];
    for (const branch of queue) {
      const calls = this.#callsAt(branch);
      if (this.traced.has(branch.node.id) && calls.length > 0) branch.repeated = true;
      if (branch.repeated || queue.length > limits.steps) continue;
      // A later call of it may still have overrides to show.
      if (calls.length === this.#callsOf(branch.node.id).length) this.traced.add(branch.node.id);
      branch.branches = this.#furthest(calls, limits.calls).map((call) => ({ node: call.callee, call, branches: [] }));
      for (const each of branch.branches) queue.push(each);
    }
    return queue[0]!;
  }

  /** Depth first, and without recursion, since a chain of calls may be longer than the stack is deep. */
  stepsOf(root: Branch): Step[] {
    const steps: Step[] = [];
    const waiting = [{ branch: root, depth: 0 }];
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      steps.push(this.#stepAt(next.branch, next.depth));
      for (const branch of next.branch.branches.toReversed()) waiting.push({ branch, depth: next.depth + 1 });
    }
    return steps;
  }

  #stepAt(branch: Branch, depth: number): Step {
    const { node, call, branches, repeated } = branch;
    const { id, path, start: line } = node;
    const step: Step = { depth, id, path, line, defined_at: { path, line } };
    if (call) {
      const { how, edge } = call;
      Object.assign(step, { from: how === 'override' ? edge.to : edge.from, how, evidence: edge.evidence });
      if (how !== 'override') Object.assign(step, { path: pathOfId(edge.from), line: edge.lines[0] });
    }
    if (!this.#isInside(id)) step.leaves_for = this.grouping.featuresHolding(id)[0]?.name ?? 'no feature';
    else if (repeated) step.repeated = true;
    else {
      step.omitted = this.#callsAt(branch).length - branches.length || undefined;
      step.unresolved = this.code.unresolved.get(id)?.length;
    }
    return step;
  }

  /** In their own order. */
  #furthest(calls: Call[], most: number): Call[] {
    if (calls.length <= most) return calls;
    const chosen = new Set(calls.toSorted((a, b) => this.#furthestFirst(a.callee, b.callee)).slice(0, most));
    return calls.filter((call) => chosen.has(call));
  }

  readonly #furthestFirst = (a: GraphNode, b: GraphNode): number =>
    this.#reachOf(b.id) - this.#reachOf(a.id) || inSourceOrder(a, b);

  /** How many symbols it leads to, counted up to the length of the longest chain. */
  #reachOf(id: string): number {
    if (!this.#reaches.has(id)) {
      const reached = new Set([id]);
      for (const each of reached) {
        if (reached.size > FULL.steps) break;
        for (const { callee } of this.#callsOf(each)) reached.add(callee.id);
      }
      this.#reaches.set(id, reached.size - 1);
    }
    return this.#reaches.get(id)!;
  }

  /** An override that calls its base method, as through `super`, runs that one and none of its other overrides. */
  #callsAt({ node, call }: Branch): Call[] {
    const calls = this.#callsOf(node.id);
    const isUpward =
      call?.how === 'calls' && calls.some(({ how, callee }) => how === 'override' && callee.id === call.edge.from);
    return isUpward ? calls.filter(({ how }) => how !== 'override') : calls;
  }

  #callsOf(id: string): Call[] {
    const calls = this.code.calls.get(id);
    return calls && this.#isInside(id) ? calls : [];
  }

  #isInside(id: string): boolean {
    let isInside = this.#inside.get(id);
    if (isInside === undefined)
      this.#inside.set(id, (isInside = this.grouping.featuresHolding(id).includes(this.feature)));
    return isInside;
  }
}

/** What each symbol in the feature's files sets going, in the order of its lines. */
async function callsIn({ graph }: Context, feature: Group): Promise<Code> {
  const [{ nodes, edges }, sites] = await Promise.all([
    codeIn(graph, feature.files),
    graph.unresolvedInFiles(feature.files),
  ]);
  const links = edges.filter(({ type }) => type === 'CALLS' || type === 'REFERENCES' || type === 'OVERRIDES');
  const known = new Map(nodes.map((node) => [node.id, node]));
  const outside = distinct(links.filter(({ type, to }) => type !== 'OVERRIDES' && !known.has(to)).map(({ to }) => to));
  for (const [id, node] of await nodeMap(graph, outside)) known.set(id, node);
  const constructors = new Map(nodes.filter(({ role }) => role === 'constructor').map((node) => [node.parent!, node]));

  const found = links.flatMap((edge): (Call & { caller: string })[] => {
    const target = known.get(edge.to);
    if (!target || edge.from === edge.to) return [];
    if (edge.type === 'OVERRIDES') {
      const callee = known.get(edge.from)!;
      return isFunction(callee) && callee.role !== 'constructor'
        ? [{ caller: edge.to, edge, callee, how: 'override' }]
        : [];
    }
    if (edge.type === 'CALLS')
      return [{ caller: edge.from, edge, callee: constructors.get(edge.to) ?? target, how: 'calls' }];
    return isFunction(target) && !isAccessor(target)
      ? [{ caller: edge.from, edge, callee: target, how: 'passes' }]
      : [];
  });
  const lineOf = ({ how, edge }: Call): number => (how === 'override' ? Number.MAX_SAFE_INTEGER : edge.lines[0]!);
  found.sort((a, b) => lineOf(a) - lineOf(b) || compareText(a.callee.id, b.callee.id) || compareText(a.how, b.how));
  const unresolved = sites.filter(({ kind }) => kind === 'call');
  return { nodes, calls: groupBy(found, ({ caller }) => caller), unresolved: groupBy(unresolved, ({ from }) => from) };
}

function isAccessor({ signature = '' }: GraphNode): boolean {
  return /(?:^|\s)[gs]et \S+\(|@(?:\w+\.)?\w*property\b/.test(signature);
}
