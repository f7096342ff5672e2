import { joinPaths } from '../../../contracts/endpoints.ts';
import type { Finding, Framework } from '../framework.ts';
import { NOTHING, makersOf, type Call, type Outside } from '../values.ts';
import { braceSyntax, pathsOf } from './paths.ts';
import {
  VERBS,
  lastStep,
  methodsIn,
  mounts,
  passedRouters,
  routersIn,
  routes,
  type Router,
  type RouterKind,
} from './routers.ts';

const ROUTER = String.raw`fastapi(?:\.routing|\.applications)?\.(?:FastAPI|APIRouter)\(\)(?:\.router)?`;
const KIND: RouterKind = { framework: 'FastAPI', origin: new RegExp(`^${ROUTER}$`), app: /\.FastAPI\(/ };
const DECORATORS = [...VERBS, 'api_route', 'websocket'];

export const fastapi: Framework = {
  decorators: [
    {
      names: DECORATORS,
      origin: new RegExp(`^(?:${ROUTER}|<parameter>)\\.(?:${DECORATORS.join('|')})$`),
      find: (decorator, target, _owner, callee) => findRoutes(decorator, callee, target.id),
    },
  ],
  calls: [
    {
      names: ['add_api_route'],
      origin: new RegExp(`^(?:${ROUTER}|<parameter>)\\.add_api_route$`),
      find: (call, callee) => findRoutes(call, callee, call.nodeOf(1, 'endpoint')),
    },
    {
      names: ['include_router', 'mount'],
      origin: new RegExp(`^(?:${ROUTER}|<parameter>)\\.(?:include_router|mount)$`),
      find(call, callee) {
        const isMount = lastStep(callee) === 'mount';
        const paths = pathsOf(isMount ? call.argument(0, 'path') : call.keyword('prefix'), braceSyntax);
        const children = routersIn(isMount ? call.argument(1, 'app') : call.argument(0, 'router'), KIND);
        return routersIn(callee.parent, KIND).flatMap((parent) =>
          children.flatMap((child) => mounts([parent], below(parent, paths), child)),
        );
      },
    },
  ],
  files: [passedRouters(['FastAPI', 'APIRouter'], KIND)],
};

function findRoutes(call: Call, callee: Outside, handler: string | undefined): Finding[] {
  const name = lastStep(callee);
  const methods = name.endsWith('api_route')
    ? methodsIn(call.keyword('methods'), ['GET'])
    : [name === 'websocket' ? 'WS' : name];
  const paths = pathsOf(call.argument(0, 'path'), braceSyntax);
  return routersIn(callee.parent, KIND).flatMap((router) =>
    routes([router], methods, below(router, paths), { framework: KIND.framework, handler }),
  );
}

/** A router puts its own prefix before everything that is added to it. */
function below({ value }: Router, paths: readonly string[]): string[] {
  const prefixes = pathsOf(makersOf(value)[0]?.keyword('prefix') ?? NOTHING, braceSyntax);
  return prefixes.flatMap((prefix) => paths.map((path) => joinPaths(prefix, path)));
}
