import { posix } from 'node:path';
import type { Finding, Framework } from '../framework.ts';
import { NOTHING, literalOf, memberOf, optionsOf, type Call, type Outside, type Value } from '../values.ts';
import { colonSyntax, pathsOf } from './paths.ts';
import {
  VERBS,
  definitionIn,
  lastStep,
  methodsIn,
  mounts,
  option,
  parameterRouter,
  passedRouters,
  routersIn,
  routes,
  type RouterKind,
} from './routers.ts';

const METHODS = [...VERBS, 'all'];
const CHAINED = [...METHODS, 'withTypeProvider', 'register', 'route', 'addHook', 'decorate', 'setErrorHandler'].join(
  '|',
);
const INSTANCE = String.raw`(?:(?:fastify(?:\.[Ff]astify(?:Instance)?)?\(\)|(?:fastify-plugin(?:\.\w+)?|[^.]*fastify[^.]*\.FastifyPlugin\w*)\(\)<0>)(?:\.(?:${CHAINED})\(\)(?:<0>)?)*)`;
const KIND: RouterKind = {
  framework: 'Fastify',
  origin: new RegExp(`^${INSTANCE}$`),
  app: /^fastify(?:\.[Ff]astify)?\(\)/,
};

export const fastify: Framework = {
  calls: [
    {
      names: METHODS,
      origin: new RegExp(`^${INSTANCE}\\.(?:${METHODS.join('|')})$`),
      find(call, callee) {
        const handler = call.nodeOf(call.count - 1);
        const inOptions = call.count === 2 ? definitionIn(memberOf(call.argument(1), 'handler'))?.id : undefined;
        const detail = { framework: KIND.framework, handler: inOptions ?? handler };
        return routes(
          routersIn(callee.parent, KIND),
          [lastStep(callee)],
          pathsOf(call.argument(0), colonSyntax),
          detail,
        );
      },
    },
    {
      names: ['route'],
      origin: new RegExp(`^(?:${INSTANCE}|<parameter>)\\.route$`),
      find: (call, callee) =>
        optionsOf(call.argument(0)).flatMap((options) => {
          const url = [memberOf(options, 'url'), memberOf(options, 'path')].find(({ kind }) => kind !== 'nothing');
          if (options.kind !== 'structure' || !url) return [];
          const detail = { framework: KIND.framework, handler: definitionIn(options.get('handler'))?.id };
          return routes(
            routersIn(callee.parent, KIND),
            methodsIn(options.get('method'), []),
            pathsOf(url, colonSyntax),
            detail,
          );
        }),
    },
    { names: ['register'], origin: new RegExp(`^(?:${INSTANCE}|<parameter>)\\.register$`), find: findPlugins },
  ],
  files: [
    passedRouters(['fastify'], KIND),
    {
      names: ['autoPrefix'],
      find(file) {
        const plugin = definitionIn(file.exported('default'));
        const prefix = literalOf(file.exported('autoPrefix'));
        return plugin && prefix ? [option('prefix', prefix, parameterRouter(plugin, 0))] : [];
      },
    },
  ],
};

function findPlugins(call: Call, callee: Outside): Finding[] {
  const parents = routersIn(callee.parent, KIND);
  return optionsOf(call.argument(0)).flatMap((value) => {
    if (value.kind === 'outside' && /^@?fastify[/-]autoload(?:\.\w+)?$/.test(value.origin)) {
      const folder = folderIn(memberOf(call.argument(1), 'dir'), call);
      const prefixes = prefixesIn(memberOf(call.argument(1), 'options'));
      return folder === undefined ? [] : mounts(parents, prefixes, { id: `${folder}/`, links: [] });
    }
    const exported = value.kind === 'structure' && value.path ? value.get('default') : value;
    // A plugin that `fastify-plugin` wraps shares its parent's context, and ignores a prefix.
    const wrapper =
      exported.kind === 'outside' && exported.origin.startsWith('fastify-plugin') ? exported.call : undefined;
    const plugin = definitionIn(wrapper?.argument(0) ?? exported);
    if (plugin?.kind !== 'function') return [];
    return mounts(parents, wrapper ? [''] : prefixesIn(call.argument(1)), {
      id: parameterRouter(plugin, 0),
      links: [],
    });
  });
}

/** Options that are only passed along, as in `{ ...options }`, are taken to hold no prefix. */
function prefixesIn(options: Value): string[] {
  const isWritten = options.kind === 'structure' && options.names().includes('prefix');
  return pathsOf(isWritten ? options.get('prefix') : NOTHING, colonSyntax);
}

/** `path.join(__dirname, 'routes')`, from the folder of the file that holds the call. */
function folderIn(dir: Value, { id }: Call): string | undefined {
  const join = dir.kind === 'outside' && /^path\.(?:join|resolve)\(\)$/.test(dir.origin) ? dir.call : undefined;
  if (!join || join.count < 2) return undefined;
  const parts = Array.from({ length: join.count - 1 }, (_, index) => literalOf(join.argument(index + 1)));
  return parts.includes(undefined)
    ? undefined
    : posix.join(posix.dirname(id.split(/::|#/)[0]!), ...(parts as string[]));
}
