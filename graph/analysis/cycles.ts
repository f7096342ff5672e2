import { pathOfId, qualifiedNameOfId } from '../../contracts/graph.ts';
import type { Cycle } from '../../contracts/operations/structure/shapes.ts';
import type { GraphReader } from '../../contracts/store.ts';
import type { ImportKind } from '../../languages/conventions.ts';
import type { Context } from '../answers/context.ts';
import { compareText, distinct, groupBy } from '../collections.ts';
import { importsModule } from '../edges.ts';
import { fileGraphOf } from './file-graph.ts';
import { type Import, IMPORT_KINDS, importsOf } from './import-kinds.ts';
import { kept } from './kept.ts';

export interface Knot extends Cycle {
  paths: string[];
}

export interface Arc {
  from: string;
  to: string;
}

const LOOPS_TRIED = 30;

/** Each set of files that all reach each other by imports. One that weaker imports make larger is listed again. */
export const cyclesOf = kept('cycles', async (context: Context): Promise<Knot[]> => {
  const links = (await fileGraphOf(context)).links.filter(({ importLines }) => importLines.length > 0);
  const imports = await importsOf(context.graph, knotsIn(links).flat());
  const known = new Set<string>();
  return IMPORT_KINDS.flatMap((kind, strength) =>
    knotsIn(imports.filter((each) => IMPORT_KINDS.indexOf(each.kind) <= strength))
      .map((arcs) => ({ arcs, paths: [...groupBy(arcs, ({ from }) => from).keys()].sort() }))
      .filter(({ paths }) => !known.has(paths.join('\n')) && known.add(paths.join('\n')))
      .sort((a, b) => b.paths.length - a.paths.length || compareText(a.paths[0]!, b.paths[0]!))
      .map(({ arcs, paths }) => ({ kind, files: paths.length, paths, loop: shortLoop(arcs, kind) })),
  );
});

/** The knots of imports no weaker than `weakest`, among them all that pass through these files. */
export async function knotsThrough(
  graph: GraphReader,
  paths: ReadonlySet<string>,
  weakest: ImportKind,
): Promise<Import[][]> {
  const arcs = (await graph.edgesOfType('IMPORTS')).filter(importsModule);
  const knotted = knotsIn(arcs)
    .filter((knot) => knot.some(({ from }) => paths.has(from)))
    .flat();
  const named = await graph.edgesFrom(distinct(knotted.map(({ from }) => from)), ['IMPORTS']);
  const names = groupBy(named, ({ from, to }) => `${from}\n${pathOfId(to)}`);
  const links = knotted.map(({ from, to, lines }) => ({
    from,
    to,
    importLines: lines,
    names: names.get(`${from}\n${to}`)!.flatMap((edge) => qualifiedNameOfId(edge.to) ?? []),
  }));
  const kinds = IMPORT_KINDS.slice(0, IMPORT_KINDS.indexOf(weakest) + 1);
  const imports = (await importsOf(graph, links)).filter(({ kind }) => kinds.includes(kind));
  return knotsIn(imports.sort((a, b) => a.line - b.line || compareText(a.to, b.to)));
}

/** The arcs inside each strongly connected component. Graphology's search recurses, and a long chain overflows it. */
export function knotsIn<Each extends Arc>(arcs: readonly Each[]): Each[][] {
  const leaving = groupBy(arcs, ({ from }) => from);
  const arriving = groupBy(arcs, ({ to }) => to);
  const finished: string[] = [];
  const visited = new Set<string>();
  const stack = [...leaving.keys()].map((node) => ({ node, isDone: false }));
  for (let top = stack.pop(); top; top = stack.pop()) {
    if (top.isDone) finished.push(top.node);
    if (visited.has(top.node)) continue;
    visited.add(top.node);
    stack.push({ node: top.node, isDone: true });
    for (const { to } of leaving.get(top.node) ?? []) stack.push({ node: to, isDone: false });
  }
  const roots = new Map<string, string>();
  for (const root of finished.reverse()) {
    const reached = [root];
    for (const node of reached) {
      if (roots.has(node)) continue;
      roots.set(node, root);
      for (const { from } of arriving.get(node) ?? []) reached.push(from);
    }
  }
  const inner = arcs.filter(({ from, to }) => roots.get(from) === roots.get(to));
  return [...groupBy(inner, ({ from }) => roots.get(from)).values()];
}

function shortLoop(arcs: readonly Import[], kind: Cycle['kind']): Cycle['loop'] {
  const leaving = groupBy(arcs, ({ from }) => from);
  const loopFrom = (first: Import): Import[] => {
    const ways = new Map([[first.to, [first]]]);
    for (const [node, way] of ways) {
      if (node === first.from) break;
      for (const arc of leaving.get(node)!) if (!ways.has(arc.to)) ways.set(arc.to, [...way, arc]);
    }
    return ways.get(first.from)!;
  };
  return arcs
    .filter((arc) => arc.kind === kind)
    .slice(0, LOOPS_TRIED)
    .map(loopFrom)
    .reduce((a, b) => (b.length < a.length ? b : a))
    .map((arc) => ({ path: arc.from, line: arc.line, kind: arc.kind }));
}
