import type { GraphNode } from '../../../../contracts/graph.ts';
import type { Place } from '../../../../contracts/operations/integration/places.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { clipped } from '../../../../graph/answers/views.ts';
import { distinct, groupBy } from '../../../../graph/collections.ts';
import { inSourceOrder, nodeMap, symbolsIn } from '../../../../graph/nodes.ts';
import { bodyOf } from '../../../../graph/sources.ts';

const TYPES = new Set(['Class', 'Interface', 'Type']);
const NESTING = 2;
const MOST_TYPES = 8;
const MAX_DECLARATION = 900;

/** How frameworks spell each role, with `NAME` for the type. What fits none, such as an injected service, has no role. */
const RESPONSE = [
  /(?:response_model\s*=|->|\bResponse<|\bReply\s*:|\bRequest<[^,]*,)\s*[\w.<[| ]*\bNAME\b/,
  /\)\s*:\s*[\w.<| ]*\bNAME\b/,
];
const REQUEST = [
  /(?:\bRequest<[^,]*,[^,]*,|\b(?:Body|Querystring)\s*:|@(?:Body|Query)\([^)]*\)\s*\w+\??\s*:)\s*[\w.<| ]*\bNAME\b/,
  /\b(?:body|json\(\)\)?)\s+as\s+NAME\b/,
  /:\s*NAME\s*=\s*(?:await\s+)?\w+\.(?:body|json\(\))/,
  /\bNAME(?:\.\w+)?\(\s*(?:\*\*|data=|await\s+)?(?:self\.)?req(?:uest)?\.(?:body|json|get_json|data|query)\b/,
];
/** In Python, a parameter that is not injected is read from the request. */
const PARAMETER = /\w\s*:\s*(?:[\w.]+\[)*NAME\b(?![^:)]*\b(?:Depends|Security)\()/;

export interface Shape {
  request: string[];
  response: string[];
  /** The declarations of both, and of what they hold. */
  types: Place[];
}

/** The request and response types that each handler names, by its id. Without source there are none. */
export async function shapesOf(context: Context, handlers: readonly GraphNode[]): Promise<Map<string, Shape>> {
  const { graph, repository } = context;
  const named = await namedBy(context, handlers);
  const sources = await linesOf(context, handlers);
  const roles = handlers.map((handler) => {
    const text = bodyOf(handler, sources.get(handler.path) ?? []);
    const candidates = named.get(handler.id) ?? [];
    const fits = ({ name }: GraphNode, pattern: RegExp, within = text): boolean =>
      new RegExp(pattern.source.replace('NAME', () => name.replace(/\W/g, '\\$&'))).test(within);
    const isParameter = (node: GraphNode): boolean =>
      handler.path.endsWith('.py') && node.type === 'Class' && fits(node, PARAMETER, handler.signature ?? '');
    return {
      id: handler.id,
      request: candidates.filter((node) => REQUEST.some((pattern) => fits(node, pattern)) || isParameter(node)),
      response: candidates.filter((node) => TYPES.has(node.type) && RESPONSE.some((pattern) => fits(node, pattern))),
    };
  });

  const held = new Map<string, GraphNode[]>();
  let level = roles.flatMap(({ request, response }) => [...request, ...response]);
  const all = [...level];
  for (let depth = 0; depth < NESTING && level.length > 0; depth++) {
    const fields = (await symbolsIn(graph, distinct(level.map(({ path }) => path)))).filter(
      ({ type }) => type === 'Property',
    );
    const fieldsOf = groupBy(fields, ({ parent }) => parent);
    const partsOf = (node: GraphNode): GraphNode[] => [node, ...(fieldsOf.get(node.id) ?? [])];
    const inner = await namedBy(context, level.flatMap(partsOf));
    for (const node of level) {
      const types = partsOf(node).flatMap(({ id }) => inner.get(id) ?? []);
      held.set(
        node.id,
        types.filter(({ type }) => TYPES.has(type)),
      );
    }
    level = level.flatMap(({ id }) => held.get(id)!).filter(({ id }) => !held.has(id));
    all.push(...level);
  }

  const declarations = await linesOf(context, all);
  const placeOf = (node: GraphNode): Place => {
    const code = clipped(bodyOf(node, declarations.get(node.path) ?? []), MAX_DECLARATION);
    return { repository: repository.name, id: node.id, path: node.path, line: node.start, code };
  };
  return new Map(
    roles.map(({ id, request, response }) => {
      const types = new Map([...request, ...response].map((node) => [node.id, node]));
      for (const type of types.keys()) for (const node of held.get(type) ?? []) types.set(node.id, node);
      const ids = (nodes: GraphNode[]): string[] => nodes.map((node) => node.id);
      const places = [...types.values()].slice(0, MOST_TYPES).map(placeOf);
      return [id, { request: ids(request), response: ids(response), types: places }];
    }),
  );
}

/** The types, and the variables that may be schemas, which each of these nodes names. */
async function namedBy({ graph }: Context, nodes: readonly GraphNode[]): Promise<Map<string, GraphNode[]>> {
  if (nodes.length === 0) return new Map();
  const edges = await graph.edgesFrom(distinct(nodes.map(({ id }) => id)), ['REFERENCES', 'CALLS', 'EXTENDS']);
  const targets = await nodeMap(
    graph,
    edges.map(({ to }) => to),
  );
  return new Map(
    [...groupBy(edges, ({ from }) => from)].map(([id, own]) => [
      id,
      distinct(own.flatMap(({ to }) => targets.get(to) ?? []))
        .filter(({ type }) => TYPES.has(type) || type === 'Variable')
        .sort(inSourceOrder),
    ]),
  );
}

async function linesOf({ graph }: Context, nodes: readonly GraphNode[]): Promise<Map<string, string[]>> {
  const sources = nodes.length > 0 ? await graph.sources(distinct(nodes.map(({ path }) => path))) : [];
  return new Map([...sources].map(([path, text]) => [path, text.split('\n')]));
}
