import type { Finding, Framework } from '../framework.ts';
import { itemsOf, optionsOf, stepOf, type Call, type Outside, type Value } from '../values.ts';
import { colonSyntax, pathsOf } from './paths.ts';
import { VERBS, lastStep, mounts, passedRouters, routersIn, routes, type RouterKind } from './routers.ts';

const METHODS = [...VERBS, 'all'];
const METHOD = `(?:${METHODS.join('|')})`;
const ROUTER = String.raw`(?:express(?:-promise-router|-serve-static-core)?(?:\.(?:I?Router|Express|Application))?\(\)(?:\.(?:use|set|param|enable|disable|${METHOD})\(\))*)`;
const KIND: RouterKind = { framework: 'Express', origin: new RegExp(`^${ROUTER}$`), app: /^express\(\)/ };

/** Routes on an untyped parameter are found here for Fastify too, since the two look alike. */
export const express: Framework = {
  calls: [
    { names: METHODS, origin: new RegExp(`^(?:${ROUTER}|<parameter>)\\.${METHOD}$`), find: findRoute },
    {
      names: METHODS,
      origin: new RegExp(String.raw`^(?:${ROUTER}|<parameter>)\.route\(\)(?:\.${METHOD}\(\))*\.${METHOD}$`),
      find(call, callee) {
        const chain = stepOf(callee, /\.route\(\)$/)!;
        const routers = routersIn(chain.parent!.parent, KIND);
        const detail = { framework: KIND.framework, handler: call.nodeOf(call.count - 1) };
        return chain.call
          ? routes(routers, [lastStep(callee)], pathsOf(chain.call.argument(0), colonSyntax), detail)
          : [];
      },
    },
    { names: ['use'], origin: new RegExp(`^(?:${ROUTER}|<parameter>)\\.use$`), find: findMounts },
  ],
  files: [passedRouters(['express'], KIND)],
};

function findRoute(call: Call, callee: Outside): Finding[] {
  // With one argument, `get` reads a setting.
  if (call.count < 2) return [];
  const paths = pathsOf(call.argument(0), colonSyntax);
  const isGuess = callee.origin.startsWith('<');
  if (isGuess && !paths.every((path) => /^(?:\/|\{\*)/.test(path))) return [];
  const detail = { framework: KIND.framework, handler: call.nodeOf(call.count - 1) };
  return routes(routersIn(callee.parent, KIND), [lastStep(callee)], paths, detail);
}

function findMounts(call: Call, callee: Outside): Finding[] {
  const values = Array.from({ length: call.count }, (_, position) => call.argument(position));
  const children = values.flatMap(itemsOf).flatMap((value) => routersIn(value, KIND));
  if (!children.length) return [];
  const parents = routersIn(callee.parent, KIND);
  const paths = call.count > 1 && mayBePath(values[0]!, call.nameOf(0)) ? pathsOf(values[0]!, colonSyntax) : [''];
  // In a loop over a table of paths and routers, which goes with which cannot be told.
  const isTable =
    paths.length > 1 && values.some((value) => value.kind === 'either' && routersIn(value, KIND).length > 1);
  return children.flatMap((child) =>
    mounts(parents, isTable ? pathsOf({ kind: 'unknown', name: '' }, colonSyntax) : paths, child),
  );
}

/** The first argument of `use` is a path or a middleware. */
function mayBePath(value: Value, name: string): boolean {
  const options = itemsOf(value).flatMap(optionsOf);
  return (
    options.some(({ kind }) => kind === 'text') ||
    (options[0]?.kind !== 'structure' && /path|prefix|base|url|root|route$/i.test(name))
  );
}
