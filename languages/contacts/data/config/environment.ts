import { RUST_ENVIRONMENT } from '../../evaluate/rust.ts';
import { ENVIRONMENTS } from '../../evaluate/standard.ts';
import type { Finding, Framework } from '../../framework.ts';
import { literalsOf, memberOf, optionsOf, stepOf, type Value } from '../../values.ts';
import { inCalls } from '../written.ts';

const METHODS = /^(?:get|setdefault|pop|copy|update|items|keys|values|clear|hasOwnProperty|__\w+)$/;
const TYPED = ['str', 'bool', 'int', 'float', 'list', 'dict', 'json', 'url', 'path', 'db', 'db_url', 'cache'];

/** The environment, and the libraries that read it by name or by a schema. */
export const environment: Framework = {
  mayBeKey: /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/,
  reads: [
    {
      names: ['env', 'environ'],
      origin: ENVIRONMENTS,
      find: (key) => reads(literalsOf(key).filter((name) => !METHODS.test(name))),
    },
  ],
  calls: [
    {
      names: ['getenv', 'Getenv', 'LookupEnv', 'get', 'getOrThrow', 'setdefault', 'config', 'env'],
      origin: new RegExp(
        `^(?:${[
          String.raw`os\.(?:getenv|Getenv|LookupEnv|environ\.(?:get|setdefault))`,
          String.raw`Deno\.env\.get`,
          String.raw`decouple\.config`,
          String.raw`@nestjs/config\.ConfigService\(\)\.get(?:OrThrow)?`,
          String.raw`(?:environs?\.Env|starlette\.config\.Config)\(\)`,
        ].join('|')})$`,
      ),
      find: (call) => reads(literalsOf(call.argument(0, 'key'))),
    },
    { names: ['var', 'var_os'], origin: RUST_ENVIRONMENT, find: (call) => reads(literalsOf(call.argument(0))) },
    {
      names: ['GetEnvironmentVariable'],
      origin: /^Environment\.GetEnvironmentVariable$/,
      find: (call) => reads(literalsOf(call.argument(0))),
    },
    { names: ['cleanEnv'], origin: /^envalid\.cleanEnv$/, find: (call) => reads(keysOf(call.argument(1))) },
    {
      names: ['createEnv'],
      origin: /^@t3-oss\/env-\w+\.createEnv$/,
      find: (call) => reads(['server', 'client', 'shared'].flatMap((side) => keysOf(memberOf(call.argument(0), side)))),
    },
  ],
  files: [
    {
      // Methods with names as common as these are looked at only where an `env` is about.
      names: ['env'],
      find: (file) => [
        ...inCalls(file, TYPED, (call) =>
          stepOf(call.callee, /^environs?\.Env\(\)$/) ? reads(literalsOf(call.argument(0))) : [],
        ),
        ...inCalls(file, ['parse', 'safeParse'], (call) => {
          const parsed = call.argument(0);
          if (parsed.kind !== 'outside' || !ENVIRONMENTS.test(parsed.origin)) return [];
          const shape = stepOf(call.callee, /^zod\b.*\.object\(\)$/)?.call?.argument(0);
          return shape ? reads(keysOf(shape)) : [];
        }),
      ],
    },
  ],
};

export function reads(names: string[]): Finding[] {
  return names.filter((name) => /^[\w.-]+$/.test(name)).map((name) => ({ edge: 'CONSUMES', type: 'ConfigKey', name }));
}

function keysOf(shape: Value): string[] {
  return optionsOf(shape).flatMap((option) => (option.kind === 'structure' ? option.names() : []));
}
