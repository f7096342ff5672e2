// What standard libraries do with texts and settings.
import { UNKNOWN_VALUE, concatenate, either, itemsOf, literalOf, optionsOf, text, textsOf } from '../values.ts';
import type { Call, Hole, Outside, Parts, Structure, Value } from '../values.ts';
import { jvmCall, KEEPS_URL } from './jvm.ts';

export const ENVIRONMENTS = /^(?:process\.env|import\.meta\.env|Bun\.env|os\.environ)$/;
const ENVIRONMENT_READERS =
  /^(?:os\.[gG]etenv|System\.getenv|Environment\.GetEnvironmentVariable|Deno\.env\.get|decouple\.config|@nestjs\/config\.ConfigService\(\)\.get(?:OrThrow)?|(?:environ\.Env|starlette\.config\.Config)\(\)(?:\.str|\.url)?)$/;
const KEEPS_ARGUMENT = /^(?:String|str|encodeURI|Object\.freeze|list|tuple|textwrap\.dedent|Promise\.resolve)$/;
const JOINS_URL = /^urllib\.parse\.urljoin$/;
const KEEPS_TEXT = new Set(['toString', 'trim', 'strip', 'encode', 'decode']);
const FIELD = /\{\{|\}\}|\{([^{}:!]*)[^{}]*\}/g;
const CONVERSION = /%%|%(?:\((\w+)\))?[-#0 +\d.]*[a-z]/g;

export function standardMember(object: Value, name: string): Value | undefined {
  // A member of an enum, and a `URL`.
  if (object.kind === 'text') return name === 'value' || name === 'href' ? object : undefined;
  if (object.kind !== 'outside') return undefined;
  if (ENVIRONMENTS.test(object.origin) && !/^(?:get|setdefault|pop|copy|update|items)$/.test(name)) {
    return text([{ source: 'environment', name }]);
  }
  return object.origin === 'django.conf.settings' ? text([{ source: 'setting', name }]) : undefined;
}

/** A field of pydantic's settings is only the default of what the environment says. */
export function settingOf({ definition }: Structure, name: string, value: Value): Value | undefined {
  if (value.kind === 'structure' || value.kind === 'list') return undefined;
  if (!definition?.outsideBases().some(({ origin }) => origin.endsWith('.BaseSettings'))) return undefined;
  const fallback = value.kind === 'outside' && value.call ? value.call.argument(0, 'default') : value;
  return either([text([{ source: 'setting', name }]), fallback]);
}

export function standardCall({ origin }: Outside, call: Call): Value | undefined {
  if (ENVIRONMENT_READERS.test(origin)) return environmentValue(call);
  if (KEEPS_ARGUMENT.test(origin)) return call.count ? call.argument(0) : undefined;
  if (origin === 'Uri')
    return call.argument(1).kind === 'text' ? resolved(call.argument(0), call.argument(1)) : call.argument(0);
  if (origin === 'URL') return call.count > 1 ? resolved(call.argument(1), call.argument(0)) : call.argument(0);
  if (JOINS_URL.test(origin)) return resolved(call.argument(0), call.argument(1));
  if (origin === 'dict') return { kind: 'structure', names: () => [], get: (name) => call.keyword(name) };
  if (origin === 'String.format')
    return either(
      textsOf(call.argument(0)).map((parts) => filled(parts, CONVERSION, (_, position) => call.argument(position + 1))),
    );
  return jvmCall(origin, call);
}

export function standardMethod(receiver: Value, name: string, call: Call): Value | undefined {
  if (name === '__enter__' || name === '__aenter__') return receiver;
  if (name === '__add__') return sum(receiver, call.argument(0));
  if (receiver.kind === 'outside') {
    return name === 'get' && ENVIRONMENTS.test(receiver.origin) ? environmentValue(call) : undefined;
  }
  if (receiver.kind === 'list') return name === 'join' ? joined(receiver, call.argument(0)) : undefined;
  if (receiver.kind === 'structure') {
    const key =
      name === 'get' &&
      !receiver.definition &&
      !receiver.path &&
      receiver.get(name).kind === 'nothing' &&
      literalOf(call.argument(0));
    return key ? either([receiver.get(key), call.argument(1)]) : undefined;
  }
  if (KEEPS_TEXT.has(name) || (receiver.kind === 'text' && KEEPS_URL.test(name))) return receiver;
  const change = textChange(name, call);
  if (name === 'join' && receiver.kind === 'text') return joined(call.argument(0), receiver);
  return change && receiver.kind !== 'nothing' ? either(textsOf(receiver).map(change)) : undefined;
}

function textChange(name: string, call: Call): ((parts: Parts) => Value) | undefined {
  switch (name) {
    case 'format': {
      return (parts) =>
        filled(parts, FIELD, (key, position) =>
          /^\d*$/.test(key) ? call.argument(key ? Number(key) : position) : call.keyword(key),
        );
    }
    case 'formatted':
      return (parts) => filled(parts, CONVERSION, (_, position) => call.argument(position));
    case 'path':
      return (parts) => concatenate([text(parts), call.argument(0)]);
    case '__mod__':
      return (parts) =>
        filled(parts, CONVERSION, (key, position) => {
          const values = call.argument(0);
          return (key ? values.kind === 'structure' && values.get(key) : itemsOf(values)[position]) || UNKNOWN_VALUE;
        });
    case 'toUpperCase':
    case 'upper':
      return (parts) => text(parts.map((part) => (typeof part === 'string' ? part.toUpperCase() : part)));
    case 'rstrip':
    case 'removesuffix':
      return literalOf(call.argument(0)) === '/' ? (parts) => withoutSlash(parts, parts.length - 1, /\/+$/) : undefined;
    case 'lstrip':
    case 'removeprefix':
      return literalOf(call.argument(0)) === '/' ? (parts) => withoutSlash(parts, 0, /^\/+/) : undefined;
    case 'replace':
      // What is cut from a base URL that the environment gives is its last slash.
      return literalOf(call.argument(1)) === ''
        ? (parts) => (parts.length === 1 && typeof parts[0] === 'object' ? text(parts) : UNKNOWN_VALUE)
        : undefined;
    default:
      return undefined;
  }
}

function withoutSlash(parts: Parts, position: number, slash: RegExp): Value {
  return text(
    parts.map((part, index) => (index === position && typeof part === 'string' ? part.replace(slash, '') : part)),
  );
}

function filled(parts: Parts, field: RegExp, valueOf: (key: string, position: number) => Value): Value {
  if (!parts.some((part) => typeof part === 'string')) return UNKNOWN_VALUE;
  const values: Value[] = [];
  let position = 0;
  for (const part of parts) {
    if (typeof part !== 'string') {
      values.push(text([part]));
      continue;
    }
    let start = 0;
    for (const { 0: written, 1: key = '', index } of part.matchAll(field)) {
      const isEscape = written.length === 2 && written[0] === written[1];
      values.push(text([part.slice(start, index)]), isEscape ? text([written[0]!]) : valueOf(key, position++));
      start = index + written.length;
    }
    values.push(text([part.slice(start)]));
  }
  return concatenate(values);
}

function sum(left: Value, right: Value): Value {
  if (left.kind === 'list' || right.kind === 'list')
    return { kind: 'list', items: () => [left, right].flatMap(itemsOf) };
  const isText = [left, right].flatMap(optionsOf).some(({ kind }) => kind === 'text');
  return isText ? concatenate([left, right]) : UNKNOWN_VALUE;
}

function joined(list: Value, separator: Value): Value {
  if (list.kind !== 'list') return UNKNOWN_VALUE;
  return concatenate(list.items().flatMap((item, position) => (position ? [separator, item] : [item])));
}

/** A reference against a base URL: one that starts with a slash replaces the base's whole path. */
function resolved(base: Value, reference: Value): Value {
  const results = textsOf(reference).flatMap((path) =>
    textsOf(base).map((parts) => {
      const start = typeof path[0] === 'string' ? path[0] : '';
      if (start.includes('://')) return text(path);
      const last = parts.at(-1);
      if (typeof last !== 'string') return text([...parts, start[0] === '/' || !start ? '' : '/', ...path]);
      const [, origin = '', folder = ''] = /^(.*?\/\/[^/]*|[^/]*)(.*\/)?/.exec(last)!;
      return text([...parts.slice(0, -1), origin, start[0] === '/' ? '' : folder || '/', ...path]);
    }),
  );
  return results.length ? either(results) : UNKNOWN_VALUE;
}

function environmentValue(call: Call): Value {
  const name = literalOf(call.argument(0, 'key'));
  const hole: Hole = name === undefined ? { source: 'unknown', name: '' } : { source: 'environment', name };
  return name === undefined ? text([hole]) : either([text([hole]), call.argument(1, 'default')]);
}
