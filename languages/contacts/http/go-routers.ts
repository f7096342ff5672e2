// Routes of net/http, gin and chi.
import { ANY_METHOD, SOME_GO_SERVER } from '../../../contracts/endpoints.ts';
import type { CallRule, Finding, Framework } from '../framework.ts';
import { makersOf, optionsOf, stepOf, type Call, type Outside, type Value } from '../values.ts';
import { goMethod } from './go-clients.ts';
import { colonSyntax, pathsOf } from './paths.ts';
import {
  VERBS,
  definitionIn,
  lastStep,
  methodsIn,
  mounts,
  option,
  parameterRouter,
  routersIn,
  routes,
  type Router,
  type RouterKind,
} from './routers.ts';

const GIN_PACKAGE = String.raw`github\.com/gin-gonic/gin`;
const CHI_PACKAGE = String.raw`github\.com/go-chi/chi(?:/v\d+)?`;
const GIN_ROUTER = String.raw`${GIN_PACKAGE}\.(?:Default|New|Engine|RouterGroup|IRouter|IRoutes)\(\)(?:\.RouterGroup|\.(?:Group|Use|[A-Z]+)\(\))*`;
const CHI_ROUTER = String.raw`${CHI_PACKAGE}\.(?:NewRouter|NewMux|Mux|Router)\(\)(?:\.(?:With|Group|Route)\(\))*`;
const MUX_ROUTER = String.raw`net/http\.(?:NewServeMux|ServeMux)\(\)`;

const GIN = kindOf('gin', GIN_ROUTER, String.raw`${GIN_PACKAGE}\.(?:Default|New)\(`);
const CHI = kindOf('chi', CHI_ROUTER, '$.');
const MUX = kindOf('net/http', MUX_ROUTER, '$.');
const DEFAULT_MUX = '#DefaultServeMux';

const UNTRACED_PREFIX = option('prefix', 'untraced', SOME_GO_SERVER);
const STRIPPER: Outside = { kind: 'outside', origin: 'net/http.StripPrefix()' };
const HANDLER = /^net\/http\.Handler(?:Func)?\(\)$/;

const GIN_VERBS = [...VERBS.map((verb) => verb.toUpperCase()), 'Any'];
const CHI_VERBS = VERBS.map((verb) => verb[0]!.toUpperCase() + verb.slice(1));

export const goRouters: Framework = {
  calls: [
    // Facts hold the `Handler` of a server as a call of that member.
    rule(String.raw`net/http(?:\.Server\(\))?`, ['ListenAndServe', 'ListenAndServeTLS', 'Serve', 'Handler'], serves),
    rule(GIN_ROUTER, GIN_VERBS, (call, callee) => {
      const verb = lastStep(callee);
      return served(GIN, call, callee, [verb === 'Any' ? ANY_METHOD : verb], pathsOf(call.argument(0), ginSyntax));
    }),
    rule(GIN_ROUTER, ['Handle'], (call, callee) =>
      served(GIN, call, callee, methodsAt(call), pathsOf(call.argument(1), ginSyntax)),
    ),
    rule(CHI_ROUTER, CHI_VERBS, (call, callee) =>
      served(CHI, call, callee, [lastStep(callee)], pathsOf(call.argument(0), chiSyntax)),
    ),
    rule(CHI_ROUTER, ['Method', 'MethodFunc'], (call, callee) =>
      served(CHI, call, callee, methodsAt(call), pathsOf(call.argument(1), chiSyntax)),
    ),
    rule(CHI_ROUTER, ['Route', 'Group'], (call, callee) => {
      const paths = call.count > 1 ? pathsOf(call.argument(0), chiSyntax) : [''];
      const filler = definitionIn(call.argument(call.count - 1));
      return filler ? mounts(routersOf(callee.parent), paths, { id: parameterRouter(filler, 0), links: [] }) : [];
    }),
    rule(CHI_ROUTER, ['Mount'], (call, callee) => {
      const paths = pathsOf(call.argument(0), chiSyntax);
      const { routers, isWhole } = behind(call.argument(1));
      const below = paths.map((path) => `${path.replace(/\/$/, '')}/{*}`);
      return [
        ...(isWhole ? [] : [UNTRACED_PREFIX]),
        ...(routers.length ? [] : served(CHI, call, callee, [ANY_METHOD], below)),
        ...routers.flatMap((child) => mounts(routersOf(callee.parent), paths, child)),
      ];
    }),
    rule('net/http', ['StripPrefix'], (call) => {
      const { routers, isWhole } = behind(call.argument(1));
      const paths = pathsOf(call.argument(0), chiSyntax);
      const stripper = { id: call.id, links: [], value: STRIPPER };
      return [...(isWhole ? [] : [UNTRACED_PREFIX]), ...routers.flatMap((child) => mounts([stripper], paths, child))];
    }),
    rule(CHI_ROUTER, ['Handle', 'HandleFunc'], (call, callee) => handled(CHI, call, callee, chiSyntax)),
    rule(String.raw`(?:${MUX_ROUTER}|net/http(?:\.DefaultServeMux)?)`, ['Handle', 'HandleFunc'], (call, callee) =>
      handled(MUX, call, callee, muxSyntax),
    ),
  ],
  files: [
    {
      names: [
        'github.com/gin-gonic/gin',
        'github.com/go-chi/chi',
        'github.com/go-chi/chi/v5',
        'NewServeMux',
        'ServeMux',
      ],
      find: (file) => file.calls().flatMap(passedOn),
    },
  ],
};

function kindOf(framework: string, router: string, app: string): RouterKind {
  return { framework, origin: new RegExp(`^${router}$`), app: new RegExp(`^${app}`) };
}

function rule(router: string, names: readonly string[], find: CallRule['find']): CallRule {
  return { names, origin: new RegExp(`^${router}\\.(?:${names.join('|')})$`), find };
}

/** A group is a router of its own, mounted on the one that made it. */
function routersOf(value: Value | undefined): Router[] {
  return (value ? optionsOf(value) : []).flatMap((each) => {
    const outside = each.kind === 'structure' ? each.asOutside?.() : each;
    if (outside?.kind !== 'outside') return [];
    if (/^net\/http(?:\.DefaultServeMux)?$/.test(outside.origin)) {
      return [{ id: DEFAULT_MUX, links: [option('app', MUX.framework, DEFAULT_MUX)], value: outside }];
    }
    const kind = [GIN, CHI, MUX].find(({ origin }) => origin.test(outside.origin));
    if (!kind) return [];
    const group = stepOf(outside, kind === GIN ? /\.Group\(\)$/ : /\.Route\(\)$/);
    if (!group?.call) {
      const field = fieldOf(outside);
      if (field) return [{ id: field, links: [], value: outside }];
      const isRoot = kind !== GIN && isMade(outside);
      return routersIn(outside, kind).map((router) =>
        isRoot ? { ...router, links: [...router.links, option('root', kind.framework, router.id)] } : router,
      );
    }
    const { id } = group.call;
    const paths = pathsOf(group.call.argument(0), kind === GIN ? ginSyntax : chiSyntax);
    return [{ id, links: mounts(routersOf(group.parent!.parent), paths, { id, links: [] }), value: outside }];
  });
}

function fieldOf(value: Outside | undefined): string | undefined {
  return value && (value.field ?? fieldOf(value.parent));
}

/** Unlike one in a field or a parameter, it is known by the call that made it. */
function isMade(router: Outside): boolean {
  return !fieldOf(router) && !!stepOf(router, /\.(?:New\w*|Default)\(\)$/)?.call;
}

function serves(call: Call): Finding[] {
  const handler = call.argument(call.count - 1);
  if (handler.kind === 'nothing') return [];
  const apps = behind(handler).routers.flatMap(({ id, links, value }) => {
    const { framework } = [GIN, CHI].find(({ origin }) => origin.test(value.origin)) ?? MUX;
    return [...links, option('app', framework, id)];
  });
  return [option('app', MUX.framework, SOME_GO_SERVER), ...apps];
}

/** The routers that a handler is or wraps. Unless it `isWhole`, others may lie behind it. */
function behind(handler: Value, seen = new Set<string>()): { routers: Router[]; isWhole: boolean } {
  const found = optionsOf(handler).map((each) => {
    const routers = routersOf(each);
    if (routers.length || each.kind !== 'outside')
      return { routers, isWhole: routers.length > 0 && routers.every(({ value }) => isMade(value)) };
    if (each.origin === STRIPPER.origin && each.call) {
      const isTraced = behind(each.call.argument(1), seen).routers.length > 0;
      return { routers: isTraced ? [{ id: each.call.id, links: [], value: each }] : [], isWhole: true };
    }
    const calls = [...makersOf(each), ...(each.call ? [each.call] : []), ...(each.givenBy ?? [])];
    // A variable may be wrapped in its own place: `handler = logged(handler)`.
    const wrapped = calls
      .filter(({ id }) => !seen.has(id) && seen.add(id))
      .flatMap((call) => Array.from({ length: call.count }, (_, position) => optionsOf(call.argument(position))).flat())
      .map((argument) => ({ argument, ...behind(argument, seen) }))
      .filter(
        ({ argument, routers: inner }) =>
          inner.length || (argument.kind === 'outside' && HANDLER.test(argument.origin)),
      );
    // What a library makes of no handler, such as a file server, holds no router.
    return {
      routers: wrapped.flatMap((inner) => inner.routers),
      isWhole: calls.length > 0 && wrapped.every((inner) => inner.isWhole),
    };
  });
  return { routers: found.flatMap(({ routers }) => routers), isWhole: found.every(({ isWhole }) => isWhole) };
}

function served(
  kind: RouterKind,
  call: Call,
  callee: Outside,
  methods: readonly string[],
  paths: readonly string[],
): Finding[] {
  return routes(routersOf(callee.parent), methods, paths, {
    framework: kind.framework,
    handler: call.nodeOf(call.count - 1),
  });
}

/** A pattern may start with a method and a host. A router as the handler sees the whole path, unless a prefix is stripped. */
function handled(kind: RouterKind, call: Call, callee: Outside, syntax: (path: string) => string[]): Finding[] {
  const { routers } = behind(call.argument(1));
  if (routers.length) return routers.flatMap((child) => mounts(routersOf(callee.parent), [''], child));
  return pathsOf(call.argument(0), (pattern) => [pattern]).flatMap((pattern) => {
    const [, method = ANY_METHOD, path = ''] = /^(?:([A-Z]+)\s+)?[\w.-]*(.*)$/s.exec(pattern)!;
    return served(kind, call, callee, [method], syntax(path));
  });
}

/** `addRoutes(api.Group("/users"))`: what that function puts on its parameter is on the router that is passed. */
function passedOn(call: Call): Finding[] {
  const callee = call.count ? call.callee : undefined;
  // Facts hold what is stored in a field as a call of it.
  if (callee?.kind === 'outside' && callee.field) {
    const found = mounts(routersOf(call.argument(0)), [''], { id: callee.field, links: [] });
    return found.map((finding) => ({ ...finding, ...call.place }));
  }
  const taker = callee && definitionIn(callee);
  if (taker?.kind !== 'function') return [];
  return Array.from({ length: call.count }, (_, position) => routersOf(call.argument(position)))
    .flatMap((routers, position) => mounts(routers, [''], { id: parameterRouter(taker, position), links: [] }))
    .map((finding) => ({ ...finding, ...call.place }));
}

function methodsAt(call: Call): readonly string[] {
  return methodsIn(goMethod(call.argument(0)), [ANY_METHOD]);
}

/** gin joins a group's path and a route's with a slash. */
function ginSyntax(written: string): string[] {
  return colonSyntax(/^\w|^:/.test(written) ? `/${written}` : written);
}

/** `/users/{id:[0-9]+}` and `/files/*`. */
function chiSyntax(written: string): string[] {
  return [written.replace(/\{(\w*):(?:[^{}]|\{[^{}]*\})*\}/g, '{$1}').replace(/\*$/, '{*}')];
}

/** `/files/{rest...}`. A last slash takes all that follows, unless `{$}` ends the pattern. */
function muxSyntax(written: string): string[] {
  return [
    written
      .replace(/\/$/, '/{*}')
      .replace(/\{\$\}$/, '')
      .replace(/\{(\w+)\.\.\.\}/, '{*$1}'),
  ];
}
