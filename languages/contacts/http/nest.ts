import { SOME_NEST_APP, joinPaths } from '../../../contracts/endpoints.ts';
import type { Finding, Framework } from '../framework.ts';
import {
  NOTHING,
  itemsOf,
  literalOf,
  literalsOf,
  makersOf,
  memberOf,
  optionsOf,
  type Call,
  type Definition,
  type Outside,
  type Value,
} from '../values.ts';
import { colonSyntax, pathsOf } from './paths.ts';
import { definitionIn, lastStep, methodsOf, mount, option, route } from './routers.ts';

const framework = 'NestJS';
const METHODS = /^@nestjs\/common\.(Get|Post|Put|Patch|Delete|Head|Options|All|Sse)$/;
const APP = String.raw`^(?:@nestjs/core\.NestFactory\.create|@nestjs/[\w-]+\.I?Nest\w*Application)\(\)`;

export const nest: Framework = {
  decorators: [
    { names: ['Controller'], origin: /^@nestjs\/common\.Controller$/, find: findRoutes },
    {
      names: ['Module'],
      origin: /^@nestjs\/common\.Module$/,
      find: (decorator, module) => contentsOf(module.label, decorator.argument(0), 0),
    },
  ],
  calls: [
    {
      names: ['create'],
      origin: /^@nestjs\/core\.NestFactory\.create$/,
      find: (call) => [option('app', framework, call.id), ...imports(call.id, call.argument(0), 0)],
    },
    {
      names: ['setGlobalPrefix'],
      origin: new RegExp(String.raw`${APP}\.setGlobalPrefix$`),
      find(call, callee) {
        const excluded = itemsOf(memberOf(call.argument(1), 'exclude')).map((item) =>
          item.kind === 'structure' ? item.get('path') : item,
        );
        return [
          ...pathsOf(call.argument(0), colonSyntax).map((path) => option('prefix', path, appOf(callee))),
          ...excluded
            .flatMap((item) => pathsOf(item, colonSyntax))
            .map((path) => option('exclude', path, appOf(callee))),
        ];
      },
    },
    {
      names: ['enableVersioning'],
      origin: new RegExp(String.raw`${APP}\.enableVersioning$`),
      find(call, callee) {
        const type = memberOf(call.argument(0), 'type');
        if (type.kind === 'outside' && lastStep(type) !== 'URI') return [];
        const versions = versionsIn(memberOf(call.argument(0), 'defaultVersion')) ?? ['-'];
        return versions.map((version) => option('version', version, appOf(callee)));
      },
    },
    {
      names: ['register'],
      origin: /^@nestjs\/core\.RouterModule\.register$/,
      find: (call) => modulePaths('', call.argument(0), 0),
    },
  ],
};

function findRoutes(decorator: Call, controller: Definition): Finding[] {
  const given = decorator.argument(0);
  const options = given.kind === 'structure' ? given : undefined;
  const prefixes = pathsOf(options?.get('path') ?? given, colonSyntax);
  return [...methodsOf(controller).values()].flatMap((method) => {
    const decorators = method
      .decorators()
      .flatMap((call) => (call.callee.kind === 'outside' ? [{ call, origin: call.callee.origin }] : []));
    const own = decorators.find(({ origin }) => origin === '@nestjs/common.Version')?.call.argument(0);
    const versions = versionsIn(own ?? options?.get('version') ?? NOTHING) ?? [''];
    return decorators.flatMap(({ call, origin }) => {
      const verb = METHODS.exec(origin)?.[1]!.toLowerCase().replace('sse', 'get');
      if (!verb) return [];
      const paths = prefixes.flatMap((prefix) =>
        pathsOf(call.argument(0), colonSyntax).map((path) => joinPaths(prefix, path).replace(/\/$/, '')),
      );
      const place = call.place && { from: method.id, line: call.place.line };
      return versions.flatMap((version) =>
        paths.map((path) => ({
          ...route(verb, joinPaths(`/{#v${version}}`, path), controller.label, { framework, handler: method.id }),
          ...place,
        })),
      );
    });
  });
}

/** `-` stands for `VERSION_NEUTRAL`. */
function versionsIn(value: Value): string[] | undefined {
  const versions = itemsOf(value).flatMap((item) => (item.kind === 'outside' ? ['-'] : literalsOf(item)));
  return versions.length ? versions : undefined;
}

function contentsOf(module: string, metadata: Value, depth: number): Finding[] {
  const controllers = itemsOf(memberOf(metadata, 'controllers')).flatMap((item) => definitionIn(item) ?? []);
  return [
    ...(controllers.length ? [mount('', module, controllersOf(module))] : []),
    ...controllers.map(({ label }) => mount('', controllersOf(module), label)),
    ...imports(module, memberOf(metadata, 'imports'), depth),
  ];
}

function imports(parent: string, list: Value, depth: number): Finding[] {
  if (depth > 4) return [];
  return itemsOf(list)
    .flatMap(optionsOf)
    .flatMap((item) => {
      if (item.kind === 'outside') {
        const referred =
          item.origin === '@nestjs/common.forwardRef()' ? definitionIn(item.call?.argument(0) ?? NOTHING) : undefined;
        return referred ? imports(parent, referred.result(), depth + 1) : [];
      }
      const module = definitionIn(item) ?? definitionIn(memberOf(item, 'module'));
      if (!module) return [];
      return [
        mount('', parent, module.label),
        ...(definitionIn(item) ? [] : contentsOf(module.label, item, depth + 1)),
      ];
    });
}

/** A path from `RouterModule` counts for a module's own controllers, and not for the modules that it imports. */
function modulePaths(prefix: string, list: Value, depth: number): Finding[] {
  if (depth > 8) return [];
  return itemsOf(list).flatMap((item) => {
    const bare = definitionIn(item);
    if (bare) return [option('prefix', prefix, controllersOf(bare.label))];
    const path = joinPaths(prefix, colonSyntax(literalOf(memberOf(item, 'path')) ?? '')[0]!);
    return item.kind === 'structure'
      ? ['module', 'children'].flatMap((field) => modulePaths(path, item.get(field), depth + 1))
      : [];
  });
}

function controllersOf(module: string): string {
  return `${module}#controllers`;
}

function appOf(callee: Outside): string {
  return makersOf(callee)[0]?.id ?? SOME_NEST_APP;
}
