// What the frameworks that serve routes share.
import {
  ANY_METHOD,
  HTTP_METHODS,
  endpointName,
  type EndpointKey,
  type RouterOption,
} from '../../../contracts/endpoints.ts';
import type { StoredEndpointDetail } from '../../../contracts/endpoints.ts';
import type { FileRule, Finding } from '../framework.ts';
import { literalsOf, makersOf, optionsOf, type Definition, type Outside, type Value } from '../values.ts';

export const VERBS = HTTP_METHODS.map((method) => method.toLowerCase());
const ROUTER_NAME = /app|router|server|api|fastify|instance|bp|blueprint/i;

export interface Router {
  id: string;
  /** What must be stored wherever it is used, for its id to lead somewhere. */
  links: Finding[];
  value: Outside;
}

/** How one framework's routers are told from other values. */
export interface RouterKind {
  framework: string;
  /** The origin of a router, also after methods that return it. */
  origin: RegExp;
  /** The origin of one that serves by itself. */
  app: RegExp;
}

export function routersIn(value: Value | undefined, kind: RouterKind): Router[] {
  return (value ? optionsOf(value) : []).flatMap((option) => {
    const outside = option.kind === 'structure' ? option.asOutside?.() : option;
    if (outside?.kind !== 'outside') return [];
    return outside.origin === '<parameter>' || kind.origin.test(outside.origin) ? [routerOf(outside, kind)] : [];
  });
}

export function route(method: string, path: string, router: string, detail: StoredEndpointDetail): Finding {
  return {
    ...provided({ kind: 'route', method: method === 'all' ? ANY_METHOD : method.toUpperCase(), path, router }),
    detail,
  };
}

export function mount(path: string, router: string, child: string): Finding {
  return provided({ kind: 'mount', path, router, child });
}

export function option(name: RouterOption, value: string, router: string): Finding {
  return provided({ kind: 'option', option: name, value, router });
}

/** Each of these methods at each of these paths, on each router. A route on an untyped parameter names no framework. */
export function routes(
  routers: readonly Router[],
  methods: readonly string[],
  paths: readonly string[],
  detail: StoredEndpointDetail,
): Finding[] {
  return routers.flatMap(({ id, links, value }) => {
    const framework = value.origin === '<parameter>' ? undefined : detail.framework;
    return [
      ...links,
      ...methods.flatMap((method) => paths.map((path) => route(method, path, id, { ...detail, framework }))),
    ];
  });
}

export function mounts(
  parents: readonly Router[],
  paths: readonly string[],
  child: Pick<Router, 'id' | 'links'>,
): Finding[] {
  return parents.flatMap(({ id, links }) => [
    ...links,
    ...child.links,
    ...paths.map((path) => mount(path, id, child.id)),
  ]);
}

/** The methods in a list. Where there is none, the defaults; where it cannot be told, any. */
export function methodsIn(value: Value, defaults: readonly string[]): readonly string[] {
  if (value.kind === 'nothing') return defaults;
  const methods = literalsOf(value).filter((method) => /^[a-z]+$/i.test(method));
  return methods.length ? methods : [ANY_METHOD];
}

/** The methods of a class and of its ancestors, by name. The nearest counts. */
export function methodsOf(definition: Definition): Map<string, Definition> {
  const members = [definition, ...definition.ancestors()].reverse().flatMap((each) => each.members());
  return new Map(members.filter(({ kind }) => kind === 'function').map((member) => [member.name, member]));
}

export function lastStep({ origin }: Outside): string {
  return origin.slice(origin.lastIndexOf('.') + 1);
}

export function definitionIn(value: Value): Definition | undefined {
  return value.kind === 'structure' ? value.definition : undefined;
}

/** The id of the router that a function gets as an argument. */
export function parameterRouter({ label }: Pick<Definition, 'label'>, position: number): string {
  return `${label}#${position}`;
}

/** `addRoutes(app)`: what that function puts on its parameter is on the router that is passed. */
export function passedRouters(names: readonly string[], kind: RouterKind): FileRule {
  return {
    names,
    find: (file) =>
      file.calls().flatMap((call) =>
        [0, 1, 2].flatMap((position) => {
          const routers = ROUTER_NAME.test(call.nameOf(position)) ? routersIn(call.argument(position), kind) : [];
          const callee = routers.length ? definitionIn(call.callee) : undefined;
          const taker =
            callee?.kind === 'class'
              ? [...methodsOf(callee)].find(([name]) => /^(?:constructor|__init__)$/.test(name))?.[1]
              : callee;
          if (!taker) return [];
          const found = mounts(routers, [''], { id: parameterRouter(taker, position), links: [] });
          return found.map((finding) => ({ ...finding, ...call.place }));
        }),
      ),
  };
}

function routerOf(value: Outside, { framework, app }: RouterKind): Router {
  for (let step: Outside | undefined = value; step; step = step.parent) {
    if (step.parameter) return { id: parameterRouter(step.parameter.owner, step.parameter.position), links: [], value };
  }
  // Each call of a factory gives another router, which has the routes that the factory put on it.
  const ids = makersOf(value).map(({ id }) => id);
  const id = ids.at(-1) ?? `${value.heir?.label ?? ''}#untraced`;
  const links = ids.slice(1).map((outer, index) => mount('', outer, ids[index]!));
  return { id, links: ids.length && app.test(value.origin) ? [...links, option('app', framework, id)] : links, value };
}

function provided(key: EndpointKey): Finding {
  return { edge: 'PROVIDES', type: 'Endpoint', name: endpointName(key) };
}
