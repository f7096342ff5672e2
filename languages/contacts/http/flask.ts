import type { Finding, Framework } from '../framework.ts';
import { NOTHING, makersOf, memberOf, type Call, type Definition, type Outside, type Value } from '../values.ts';
import { angleSyntax, pathsOf } from './paths.ts';
import {
  VERBS,
  definitionIn,
  lastStep,
  methodsIn,
  methodsOf,
  mounts,
  passedRouters,
  routersIn,
  routes,
  type Router,
  type RouterKind,
} from './routers.ts';

const framework = 'Flask';
const ROUTER = String.raw`flask(?:\.app|\.blueprints)?\.(?:Flask|Blueprint)\(\)`;
const KIND: RouterKind = { framework, origin: new RegExp(`^${ROUTER}$`), app: /\.Flask\(/ };
const SHORTCUTS = ['get', 'post', 'put', 'patch', 'delete'];

export const flask: Framework = {
  decorators: [
    {
      names: ['route', ...SHORTCUTS],
      origin: new RegExp(`^(?:${ROUTER}\\.(?:route|${SHORTCUTS.join('|')})|<parameter>\\.route)$`),
      find(decorator, target, _owner, callee) {
        const name = lastStep(callee);
        const methods = name === 'route' ? methodsIn(decorator.keyword('methods'), ['GET']) : [name];
        return routes(routersIn(callee.parent, KIND), methods, rulesOf(decorator), { framework, handler: target.id });
      },
    },
  ],
  calls: [
    { names: ['add_url_rule'], origin: new RegExp(`^(?:${ROUTER}|<parameter>)\\.add_url_rule$`), find: findRule },
    {
      names: ['register_blueprint'],
      origin: new RegExp(`^(?:${ROUTER}|<parameter>)\\.register_blueprint$`),
      find: (call, callee) =>
        routersIn(call.argument(0, 'blueprint'), KIND).flatMap((child) => {
          // The prefix that is given here replaces the blueprint's own.
          const given = call.keyword('url_prefix');
          const prefix = given.kind === 'nothing' ? makersOf(child.value)[0]?.keyword('url_prefix') : given;
          return mounts(routersIn(callee.parent, KIND), pathsOf(prefix ?? NOTHING, angleSyntax), child);
        }),
    },
    {
      names: ['add_resource'],
      origin: /^flask_restful\.Api\(\)\.add_resource$/,
      find(call, callee) {
        const resource = definitionIn(call.argument(0));
        const api = callee.parent!.call;
        if (!resource || !api) return [];
        const urls: Value = {
          kind: 'list',
          items: () => Array.from({ length: call.count - 1 }, (_, index) => call.argument(index + 1)),
        };
        const [prefix] = pathsOf(api.argument(1, 'prefix'), angleSyntax);
        const paths = pathsOf(urls, angleSyntax).map((path) => prefix + path);
        const routers = routersIn(api.argument(0, 'app'), KIND);
        return viewRoutes(
          routers.length ? routers : [{ id: api.id, links: [], value: callee }],
          paths,
          resource,
          NOTHING,
        );
      },
    },
  ],
  files: [passedRouters(['Flask', 'Blueprint'], KIND)],
};

function findRule(call: Call, callee: Outside): Finding[] {
  const routers = routersIn(callee.parent, KIND);
  const view = call.argument(2, 'view_func');
  // Without a view, it only names an endpoint for building URLs.
  if (view.kind === 'nothing') return [];
  const viewClass =
    view.kind === 'outside' && view.origin.endsWith('.as_view()') ? view.parent!.parent!.heir : undefined;
  if (viewClass) return viewRoutes(routers, rulesOf(call), viewClass, call.keyword('methods'));
  return routes(routers, methodsIn(call.keyword('methods'), ['GET']), rulesOf(call), {
    framework,
    handler: call.nodeOf(2, 'view_func'),
  });
}

function viewRoutes(routers: Router[], paths: string[], view: Definition, given: Value): Finding[] {
  const members = methodsOf(view);
  const defined = VERBS.filter((verb) => members.has(verb));
  const listed = memberOf(view.value(), 'methods');
  const methods = methodsIn(
    given,
    methodsIn(listed.kind === 'list' ? listed : NOTHING, defined.length ? defined : ['GET']),
  );
  return methods.flatMap((method) => {
    const handler = (members.get(method.toLowerCase()) ?? members.get('dispatch_request') ?? view).id;
    return routes(routers, [method], paths, { framework, handler });
  });
}

function rulesOf(call: Call): string[] {
  return pathsOf(call.argument(0, 'rule'), angleSyntax);
}
