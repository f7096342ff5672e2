import { type GraphEdge, pathOfId } from '../../../../contracts/graph.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { compareText } from '../../../../graph/collections.ts';
import { isTestPath } from '../../../../graph/search/path-roles.ts';

/** How one piece of code leads to another. */
export interface Route {
  /** From the caller down. The last may end in the base method or the class of what it stands for. */
  edges: GraphEdge[];
}

export interface Callers {
  /** By what sets it going, the nearest first. It is among them itself, with no edges. */
  routes: Map<string, Route>;
  /** There are more than were looked at. */
  isCut: boolean;
}

const MAX_CALLERS = 2000;

/** Everything outside tests that leads to any of `ids`. */
export async function callersOf({ graph }: Context, ids: readonly string[]): Promise<Callers> {
  const routes = new Map<string, Route>(ids.map((id) => [id, { edges: [] }]));
  let layer = [...ids];
  while (layer.length > 0 && routes.size < MAX_CALLERS) {
    const [uses, overrides] = await Promise.all([
      graph.edgesTo(layer, ['CALLS', 'REFERENCES']),
      graph.edgesFrom(layer, ['OVERRIDES']),
    ]);
    const next: string[] = [];
    const reach = (id: string | undefined, edges: GraphEdge[]): void => {
      if (!id || routes.has(id) || isTestPath(pathOfId(id))) return;
      routes.set(id, { edges });
      next.push(id);
    };
    const inOrder = uses.toSorted((a, b) => compareText(a.type, b.type) || compareText(a.from + a.to, b.from + b.to));
    for (const edge of inOrder) reach(edge.from, [edge, ...routes.get(edge.to)!.edges]);
    for (const edge of overrides) reach(edge.to, routes.get(edge.from)!.edges);
    for (const id of layer) reach(/^(.*::.*)\.(?:constructor|__init__)$/.exec(id)?.[1], routes.get(id)!.edges);
    layer = next;
  }
  return { routes, isCut: layer.length > 0 };
}
