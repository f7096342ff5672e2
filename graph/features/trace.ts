import { type GraphEdge, type GraphNode, pathOfId } from '../../contracts/graph.ts';
import type { Step } from '../../contracts/operations/structure/get-feature-trace.ts';
import { codeIn } from '../analysis/file-graph.ts';
import type { Context } from '../answers/context.ts';
import { compareText, distinct, groupBy } from '../collections.ts';
import { inSourceOrder, nodeMap } from '../nodes.ts';
import type { EntryPoint, Group, Grouping } from './model.ts';

interface Call {
  edge: GraphEdge;
  callee: GraphNode;
  how: NonNullable<Step['how']>;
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
  const isInside = (id: string): boolean => grouping.featuresHolding(id).includes(feature);
  const { nodes, calls, unresolved } = await callsIn(context, feature);
  const reaches = new Map<string, number>();
  const reachOf = (id: string): number => {
    if (!reaches.has(id)) {
      const reached = new Set([id]);
      for (const each of reached) {
        if (reached.size > FULL.steps) break;
        if (isInside(each)) for (const { callee } of calls.get(each) ?? []) reached.add(callee.id);
      }
      reaches.set(id, reached.size - 1);
    }
    return reaches.get(id)!;
  };
  const furthestFirst = (a: GraphNode, b: GraphNode): number => reachOf(b.id) - reachOf(a.id) || inSourceOrder(a, b);
  const called = new Set([...calls.values()].flatMap((list) => list.map(({ callee }) => callee.id)));
  const uncalled = nodes
    .filter((node) => runs(node) && isInside(node.id) && !called.has(node.id) && reachOf(node.id) > 0)
    .sort(furthestFirst);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const startsIn = (node: GraphNode, most: number): GraphNode[] => {
    if (runs(node)) return [node];
    const inner = (
      node.type === 'File'
        ? uncalled.filter(({ path }) => path === node.id)
        : nodes.filter((each) => runs(each) && each.parent === node.id).sort(furthestFirst)
    ).slice(0, most);
    return [node, ...inner].filter(({ id }) => reachOf(id) > 0);
  };

  const starts: { node: GraphNode; entry?: EntryPoint }[] = start
    ? startsIn(start, MAX_CHAINS).map((node) => ({ node }))
    : [
        ...feature.entryPoints
          .flatMap((entry) => {
            const node = byId.get(entry.id);
            return node ? startsIn(node, CHAINS_OF_A_FILE_OR_CLASS).map((each) => ({ node: each, entry })) : [];
          })
          .filter(({ node, entry }) => entry.kind !== 'used' || reachOf(node.id) > 0)
          .sort((a, b) =>
            a.entry.kind === 'used' && b.entry.kind === 'used'
              ? furthestFirst(a.node, b.node)
              : Number(a.entry.kind === 'used') - Number(b.entry.kind === 'used'),
          ),
        ...uncalled.map((node) => ({ node })),
      ];
  const limits = start && runs(start) ? FULL : BRIEF;
  const traced = new Set<string>();
  const steps: Step[] = [];
  let chains = 0;
  for (const { node, entry } of starts) {
    if (traced.has(node.id)) continue;
    if (++chains > MAX_CHAINS) break;
    const root: Branch = { node, branches: [] };
    // Breadth first, so that a short chain shows each stage and not the whole of the first.
    const queue = [root];
    for (const branch of queue) {
      const own = isInside(branch.node.id) ? (calls.get(branch.node.id) ?? []) : [];
      if (traced.has(branch.node.id) && own.length > 0) branch.repeated = true;
      if (branch.repeated || queue.length > limits.steps) continue;
      traced.add(branch.node.id);
      const chosen = new Set(own.toSorted((a, b) => furthestFirst(a.callee, b.callee)).slice(0, limits.calls));
      branch.branches = own
        .filter((call) => chosen.has(call))
        .map((call) => ({ node: call.callee, call, branches: [] }));
      queue.push(...branch.branches);
    }
    const write = ({ node: { id, path, start: line }, call, branches, repeated }: Branch, depth: number): void => {
      const isOpen = isInside(id) && !repeated;
      const omitted = isOpen ? (calls.get(id)?.length ?? 0) - branches.length : 0;
      const site = call && call.how !== 'override' && { path: pathOfId(call.edge.from), line: call.edge.lines[0]! };
      steps.push({
        depth,
        id,
        ...(site || { path, line }),
        defined_at: { path, line },
        ...(depth === 0 && entry?.id === id && { entry: { kind: entry.kind, label: entry.label } }),
        ...(call && {
          from: call.how === 'override' ? call.edge.to : call.edge.from,
          how: call.how,
          evidence: call.edge.evidence,
        }),
        ...(!isInside(id) && { leaves_for: grouping.featuresHolding(id)[0]?.name ?? 'no feature' }),
        ...(repeated && { repeated }),
        ...(omitted > 0 && { omitted }),
        ...(isOpen && unresolved.has(id) && { unresolved: unresolved.get(id)!.length }),
      });
      for (const branch of branches) write(branch, depth + 1);
    };
    write(root, 0);
  }
  return steps;
}

/** What each symbol in the feature's files sets going, in the order of its lines. */
async function callsIn(
  { graph }: Context,
  feature: Group,
): Promise<{ nodes: GraphNode[]; calls: Map<string, Call[]>; unresolved: Map<string, unknown[]> }> {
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
      return runs(callee) && callee.role !== 'constructor' ? [{ caller: edge.to, edge, callee, how: 'override' }] : [];
    }
    if (edge.type === 'CALLS')
      return [{ caller: edge.from, edge, callee: constructors.get(edge.to) ?? target, how: 'calls' }];
    return runs(target) && !isAccessor(target) ? [{ caller: edge.from, edge, callee: target, how: 'passes' }] : [];
  });
  const lineOf = ({ how, edge }: Call): number => (how === 'override' ? Number.MAX_SAFE_INTEGER : edge.lines[0]!);
  found.sort((a, b) => lineOf(a) - lineOf(b) || compareText(a.callee.id, b.callee.id) || compareText(a.how, b.how));
  const unresolved = sites.filter(({ kind }) => kind === 'call');
  return { nodes, calls: groupBy(found, ({ caller }) => caller), unresolved: groupBy(unresolved, ({ from }) => from) };
}

function runs({ type }: GraphNode): boolean {
  return type === 'Function' || type === 'Method';
}

function isAccessor({ signature = '' }: GraphNode): boolean {
  return /(?:^|\s)[gs]et \S+\(|@(?:\w+\.)?\w*property\b/.test(signature);
}
