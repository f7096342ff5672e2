import type { Finding, Framework } from '../../framework.ts';
import { optionsOf, type Call, type Outside, type Value } from '../../values.ts';
import { pathsOf } from '../paths.ts';
import { lastStep, methodsIn, mounts, option, parameterRouter, routes, type Router } from '../routers.ts';
import { ASP_NET, templateSyntax } from './templates.ts';

const TYPES = ['WebApplication', 'IEndpointRouteBuilder', 'RouteGroupBuilder'];
const ROOT = String.raw`^(?:(?:${TYPES.join('|')})\(\)|WebApplication\.Create\(\)|WebApplication\.Create\w*Builder\(\).*\.Build\(\)|.*\.UseEndpoints\(\)<0>)`;
/** A group's settings return the group. */
const ROUTER = new RegExp(String.raw`${ROOT}(?:\.\w+\(\))*$`);
const MAPPERS = ['MapGet', 'MapPost', 'MapPut', 'MapPatch', 'MapDelete', 'MapMethods'];
/** The position of an extension method's receiver, among its other parameters. */
const RECEIVER = -1;

export const minimalApis: Framework = {
  calls: [
    {
      names: MAPPERS,
      origin: new RegExp(String.raw`${ROOT}(?:\.\w+\(\))*\.(?:${MAPPERS.join('|')})$`),
      find(call, callee) {
        const verb = lastStep(callee).slice('Map'.length);
        const methods = verb === 'Methods' ? methodsIn(call.argument(1), []) : [verb];
        const detail = { framework: ASP_NET, handler: call.nodeOf(call.count - 1, 'handler') };
        return routes(routersIn(callee.parent!), methods, pathsIn(call, 'pattern'), detail);
      },
    },
  ],
  files: [{ names: [...TYPES, 'UseEndpoints'], find: (file) => file.calls().flatMap(passedOn) }],
};

/** In `app.MapOrders()` and `Orders.Map(app)`, what that method puts on its parameter is on the router that it gets. */
function passedOn(call: Call): Finding[] {
  const { callee } = call;
  const given: [number, Value | undefined][] = [
    [RECEIVER, callee.kind === 'outside' ? callee.parent : undefined],
    [0, call.count ? call.argument(0) : undefined],
  ];
  return given.flatMap(([position, value]) => {
    const routers = value ? routersIn(value) : [];
    const label = routers.length ? call.calledNode() : undefined;
    if (label === undefined) return [];
    const child = { id: parameterRouter({ label }, position), links: [] };
    return mounts(routers, [''], child).map((finding) => ({ ...finding, ...call.place }));
  });
}

function routersIn(value: Value): Router[] {
  return optionsOf(value).flatMap((each) =>
    each.kind === 'outside' && ROUTER.test(each.origin) ? routerOf(each) : [],
  );
}

function routerOf(value: Outside): Router[] {
  const { call, parent, parameter, origin } = value;
  if (parameter) return [{ id: parameterRouter(parameter.owner, parameter.position), links: [], value }];
  if (call && origin.endsWith('.MapGroup()')) {
    const group = { id: call.id, links: [] };
    return [{ id: call.id, links: mounts(routerOf(parent!.parent!), pathsIn(call, 'prefix'), group), value }];
  }
  if (call && /\.(?:Build|Create|UseEndpoints)\(\)$/.test(origin)) {
    return [{ id: call.id, links: [option('app', ASP_NET, call.id)], value }];
  }
  return parent ? routerOf(parent) : [{ id: '#untraced', links: [], value }];
}

/** A pattern needs no slash at its start, and `/` alone is the group itself. */
function pathsIn(call: Call, keyword: string): string[] {
  return pathsOf(call.argument(0, keyword), templateSyntax).map((path) => path.replace(/^~?\/?/, '/'));
}
