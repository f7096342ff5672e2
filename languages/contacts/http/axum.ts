import type { Finding, Framework } from '../framework.ts';
import { optionsOf, type Call, type Outside, type Value } from '../values.ts';
import { pathsOf } from './paths.ts';
import { VERBS, lastStep, mounts, option, passedRouters, routersIn, routes, type RouterKind } from './routers.ts';

const ROUTER = String.raw`axum(?:\.routing)?\.Router(?:\.new|\.default)?\(\)(?:\.\w+\(\))*`;
/** No router serves by itself: one becomes an application by being served. */
const KIND: RouterKind = { framework: 'axum', origin: new RegExp(`^${ROUTER}$`), app: /^$/ };
const SERVICES = ['into_make_service', 'into_make_service_with_connect_info'];

export const axum: Framework = {
  calls: [
    { names: ['route'], origin: methodOfRouter('route'), find: findRoutes },
    {
      names: ['route_service', 'nest_service'],
      origin: methodOfRouter('(?:route|nest)_service'),
      find(call, callee) {
        const isNested = lastStep(callee) === 'nest_service';
        if (isNested && routersIn(call.argument(1), KIND).length) return findMounts(call, callee);
        const paths = pathsOf(call.argument(0), axumSyntax).map((path) =>
          isNested ? `${path.replace(/\/$/, '')}/{*}` : path,
        );
        return routes(routersIn(callee.parent, KIND), ['all'], paths, { framework: KIND.framework });
      },
    },
    { names: ['nest', 'merge'], origin: methodOfRouter('(?:nest|merge)'), find: findMounts },
    { names: ['serve'], origin: /^axum(?:\.serve)?\.serve$/, find: (call) => served(call.argument(1)) },
    {
      names: SERVICES,
      origin: methodOfRouter(`(?:${SERVICES.join('|')})`),
      find: (_, callee) => served(callee.parent),
    },
  ],
  files: [passedRouters(['axum'], KIND)],
};

function methodOfRouter(name: string): RegExp {
  return new RegExp(`^${ROUTER}\\.${name}$`);
}

function findRoutes(call: Call, callee: Outside): Finding[] {
  const routers = routersIn(callee.parent, KIND);
  const paths = pathsOf(call.argument(0), axumSyntax);
  const handled = optionsOf(call.argument(1)).flatMap(handlersIn);
  return (handled.length ? handled : [{ method: 'all', handler: undefined }]).flatMap(({ method, handler }) =>
    routes(routers, [method], paths, { framework: KIND.framework, handler }),
  );
}

/** Each link of `get(list).post(create).layer(…)` that answers a method. */
function handlersIn(value: Value): { method: string; handler: string | undefined }[] {
  if (value.kind !== 'outside' || !value.call || !value.parent?.origin.startsWith('axum.')) return [];
  const name = lastStep(value.parent).replace(/_service$/, '');
  const earlier = value.parent.parent ? handlersIn(value.parent.parent) : [];
  const filter = name === 'on' ? value.call.nameOf(0).toLowerCase() : name;
  const method = VERBS.includes(filter) ? filter : name === 'any' || name === 'on' ? 'all' : undefined;
  return method ? [...earlier, { method, handler: value.call.nodeOf(value.call.count - 1) }] : earlier;
}

function findMounts(call: Call, callee: Outside): Finding[] {
  const paths = call.count > 1 ? pathsOf(call.argument(0), axumSyntax) : [''];
  const parents = routersIn(callee.parent, KIND);
  return routersIn(call.argument(call.count - 1), KIND).flatMap((child) => mounts(parents, paths, child));
}

function served(value: Value | undefined): Finding[] {
  return routersIn(value, KIND).flatMap(({ id, links }) => [...links, option('app', KIND.framework, id)]);
}

/** `/{id}` and `/{*rest}`, or before version 0.8 `/:id` and `/*rest`. */
function axumSyntax(written: string): string[] {
  return [written.replace(/(?<=\/)(?::|(\*))(\w+)/g, '{$1$2}')];
}
