import { GAP, GLOBAL_AXIOS, UNKNOWN_METHOD, endpointName } from '../../../contracts/endpoints.ts';
import type { CallRule, Finding, Framework } from '../framework.ts';
import {
  NOTHING,
  UNKNOWN_VALUE,
  isConfigured,
  literalsOf,
  memberOf,
  optionsOf,
  stepOf,
  text,
  textsOf,
} from '../values.ts';
import type { Call, Hole, Outside, Parts, Value } from '../values.ts';
import { VERBS, lastStep, option } from './routers.ts';

const VERB = `(?:${VERBS.join('|')})`;
const AXIOS = String.raw`^(?:axios(?:\.(?:create|Axios|AxiosInstance)\(\))?|@nestjs/axios\.HttpService\(\)(?:\.axiosRef)?)`;
const PYTHON = String.raw`^(?:requests(?:\.api)?|requests(?:\.sessions)?\.[Ss]ession\(\)|aiohttp(?:\.ClientSession\(\))?|httpx|httpx\.(?:Async)?Client\(\)|(?:fastapi|starlette)\.testclient\.TestClient\(\))`;
const WHOLE_PATH = /^(?:\w*(?:path|url|uri|endpoint|route|resource)|href|input)$/i;
const QUERY = /quer|qs|params|search|filter/i;
const ORIGIN = /^(?:[a-z]+:)?\/\//i;

/** Whether the text could be a path or a URL. */
const mayBeKey = /^(?:https?:\/\/|\/[\w{%:])\S*$/;

const fetchRule: CallRule = {
  names: ['fetch', 'node-fetch', 'cross-fetch', 'isomorphic-fetch', 'isomorphic-unfetch'],
  origin: /^(?:fetch|(?:node|cross|isomorphic)-(?:un)?fetch(?:\.fetch)?|undici\.fetch)$/,
  find(call) {
    const input = call.argument(0);
    const request = input.kind === 'outside' && input.origin === 'Request()' && input.call ? input.call : call;
    return calls('fetch', memberOf(request.argument(1), 'method'), NOTHING, request.argument(0));
  },
};

const axiosRule: CallRule = {
  names: [...VERBS, 'request', 'axios', 'postForm', 'putForm', 'patchForm'],
  origin: new RegExp(String.raw`${AXIOS}(?:\.(?:${VERB}(?:Form)?|request))?$`),
  find(call, callee) {
    const verb = new RegExp(`\\.(${VERB})(?:Form)?$`).exec(callee.origin)?.[1];
    const first = call.argument(0);
    const isConfig = !verb && first.kind !== 'text' && call.count === 1;
    const config = isConfig ? first : call.argument(verb?.startsWith('p') ? 2 : 1);
    const own = memberOf(config, 'baseURL');
    const base = literalsOrHoles(own) ? own : baseOf(callee, (made) => memberOf(made.argument(0), 'baseURL'));
    return calls(
      'axios',
      verb ? text([verb]) : memberOf(config, 'method'),
      base,
      isConfig ? memberOf(first, 'url') : first,
      clientOf(callee),
    );
  },
};

const pythonRule: CallRule = {
  names: [...VERBS, 'request', 'stream'],
  origin: new RegExp(String.raw`${PYTHON}\.(?:${VERB}|request|stream)$`),
  find(call, callee) {
    const name = lastStep(callee);
    const isVerb = VERBS.includes(name);
    const library = /^(?:requests|aiohttp)/.exec(callee.origin)?.[0] ?? 'httpx';
    const hasBase = library !== 'requests' && !callee.origin.includes('TestClient');
    const base = hasBase
      ? baseOf(callee, (made) => (library === 'aiohttp' ? made.argument(0, 'base_url') : made.keyword('base_url')))
      : NOTHING;
    return calls(
      library,
      isVerb ? text([name]) : call.argument(0, 'method'),
      base,
      call.argument(isVerb ? 0 : 1, 'url'),
      library === 'httpx' && hasBase ? clientOf(callee) : undefined,
    );
  },
};

/** ky, got and superagent. */
const smallClientRule: CallRule = {
  names: [...VERBS, 'ky', 'got'],
  origin: new RegExp(String.raw`^(?:(ky|got)(?:\.\1)?(?:\.(?:create|extend)\(\))*(?:\.${VERB})?|superagent\.${VERB})$`),
  find(call, callee) {
    const verb = VERBS.find((each) => each === lastStep(callee));
    const library = /^\w+/.exec(callee.origin)![0];
    const first = call.argument(0);
    const isOptions = first.kind === 'structure';
    const options = isOptions ? first : library === 'superagent' ? NOTHING : call.argument(1);
    const url = isOptions ? memberOf(first, 'url') : first;
    // The nearest `prefixUrl` counts: the call's own, then those of the instances that it extends.
    let base = memberOf(options, 'prefixUrl');
    for (let step = callee.parent; step && !literalsOrHoles(base); step = step.parent) {
      const prefix = step.call ? memberOf(step.call.argument(0), 'prefixUrl') : NOTHING;
      if (prefix.kind !== 'nothing') base = prefix;
    }
    const isAbsolute = textsOf(url).every(([start]) => typeof start === 'string' && ORIGIN.test(start));
    return calls(library, verb ? text([verb]) : memberOf(options, 'method'), isAbsolute ? NOTHING : base, url);
  },
};

const urllibRule: CallRule = {
  names: ['urlopen'],
  origin: /^urllib\.request\.urlopen$/,
  find(call) {
    const input = call.argument(0, 'url');
    const request =
      input.kind === 'outside' && input.origin === 'urllib.request.Request()' && input.call ? input.call : call;
    const hasData = [call, request].some((each) => each.argument(1, 'data').kind !== 'nothing');
    const method = request.keyword('method');
    return calls(
      'urllib',
      method.kind === 'nothing' && hasData ? text(['POST']) : method,
      NOTHING,
      request.argument(0, 'url'),
    );
  },
};

/** Facts hold such an assignment as a call of the member. It may lie in another file than the requests. */
const assignedBaseRule: CallRule = {
  names: ['baseURL', 'base_url'],
  origin: new RegExp(
    String.raw`${AXIOS}\.(?:defaults|interceptors\.request\.use\(\)<0>)\.baseURL$|^httpx\.(?:Async)?Client\(\)\.base_url$`,
  ),
  find(call, callee) {
    const client = clientOf(callee);
    return (client ? textsOf(call.argument(0)) : []).map((parts) => {
      const { url = '', fallback } = urlOf(parts);
      return { ...option('base', url, client!), detail: { fallback } };
    });
  },
};

export const clients: Framework = {
  mayBeKey,
  calls: [fetchRule, axiosRule, smallClientRule, pythonRule, urllibRule, assignedBaseRule],
};

function clientOf(callee: Outside): string | undefined {
  const instance = stepOf(callee, /^[^(]*\.(?:create|[A-Z]\w*)\(\)$/);
  return instance ? instance.call?.id : callee.origin.startsWith('axios') ? GLOBAL_AXIOS : undefined;
}

function literalsOrHoles(value: Value): boolean {
  return optionsOf(value).some(({ kind }) => kind === 'text');
}

/** An instance that is known only by its type may have any base. */
function baseOf(callee: Outside, read: (made: Call) => Value): Value {
  const instance = stepOf(callee, /\(\)$/);
  if (!instance) return NOTHING;
  const base = instance.call ? read(instance.call) : UNKNOWN_VALUE;
  return literalsOrHoles(base) && base.kind === 'either'
    ? { kind: 'either', options: base.options.filter(({ kind }) => kind === 'text') }
    : base;
}

export function calls(framework: string, method: Value, base: Value, url: Value, client?: string): Finding[] {
  const written = literalsOf(method).filter((each) => /^[a-z]+$/i.test(each));
  const methods = written.length ? written : method.kind === 'nothing' ? ['GET'] : [UNKNOWN_METHOD];
  const bases = base.kind === 'nothing' ? [[]] : textsOf(base);
  return textsOf(url).flatMap((parts) =>
    // Such a call is in a wrapper, and counts where the wrapper is called.
    isLeftToCaller(parts)
      ? []
      : bases.flatMap((baseParts) => {
          const { url: name, fallback } = urlOf(withBase(baseParts, parts));
          return (name === undefined ? [] : methods).map((each): Finding => ({
            edge: 'CONSUMES',
            type: 'Endpoint',
            name: endpointName({ kind: 'call', method: each.toUpperCase(), url: name! }),
            detail: { framework, fallback, client: base.kind === 'nothing' && name![0] === '/' ? client : undefined },
          }));
        }),
  );
}

function isLeftToCaller(parts: Parts): boolean {
  const path = withoutQuery(parts);
  const last = path.at(-1);
  if (typeof last !== 'object' || last.source !== 'parameter') return false;
  const before = path.at(-2);
  return (
    WHOLE_PATH.test(last.name) || typeof before !== 'string' || (!/[/.=:-]$/.test(before) && !QUERY.test(last.name))
  );
}

function withBase(base: Parts, parts: Parts): Parts {
  const [first, ...rest] = parts;
  if (!base.length || (typeof first === 'string' ? ORIGIN.test(first) : first && isConfigured(first) && rest.length))
    return parts;
  return text([...base, '/', ...parts]).parts;
}

function withoutQuery(parts: Parts): Parts {
  const end = parts.findIndex((part) => typeof part === 'string' && /[?#]/.test(part));
  const path = end < 0 ? parts : text([...parts.slice(0, end), (parts[end] as string).split(/[?#]/)[0]!]).parts;
  const last = path.at(-1);
  return path.length > 1 && typeof last === 'object' && QUERY.test(last.name) && !String(path.at(-2)).endsWith('/')
    ? path.slice(0, -1)
    : path;
}

/** The URL as a key has it. There is none for another scheme than HTTP, or for a file that is found by `../`. */
function urlOf(whole: Parts): { url?: string; fallback?: string } {
  // An empty text is what a variable holds before it is given its URL.
  if (!whole.length) return {};
  const parts = withoutQuery(whole);
  // The path starts at the first slash that is not one of the scheme's.
  const marked = parts.map((part, index) => (typeof part === 'string' ? part : `\0${index}\0`)).join('');
  const hole = (index: string): Hole => parts[Number(index)] as Hole;
  if (/^(?!https?:)[a-z]+:(?!\d|\0)|(?:^|\/)\.\.\//i.test(marked)) return {};
  const [, scheme = '', authority = '', rest = ''] = /^((?:https?|\0\d+\0):\/\/|\/\/(?=\w+\.))?([^/]*)(.*)$/is.exec(
    marked,
  )!;
  const isRelative = !scheme && !authority.startsWith('\0');
  const path = (isRelative ? `/${authority}${rest}` : rest)
    .replace(/\/(?:\.?\/)+/g, '/')
    .replace(/\0(\d+)\0/g, (_, index: string, at: number, all: string) => {
      const { name, fallback, source } = hole(index);
      if (source !== 'parameter' && fallback !== undefined) return fallback;
      const isValue = /[/.=:@_-]/.test(all[at - 1]!) && !isConfigured(hole(index)) && !WHOLE_PATH.test(name);
      return isValue ? `{${name.replace(/\W/g, '')}}` : GAP;
    });
  if (isRelative) return { url: path };
  const host = authority.replace(/^.*@/, '').replace(/:\0\d+\0$/, '');
  if (!host.includes('\0')) return { url: `${scheme.startsWith('http') ? scheme : 'http://'}${host}${path}` };
  const [, index, more] = /^\0(\d+)\0(.*)$/s.exec(host) ?? [];
  const first = index === undefined ? undefined : hole(index);
  // `${subdomain}.example.com` is a host of that domain.
  if (/\.[a-z]+$/i.test(host) && scheme) return { url: `https://${host.replace(/\0\d+\0/g, '*')}${path}` };
  if (!first || !isConfigured(first)) return { url: GAP + path };
  // A base that ends in a slash is followed by a path without one.
  const glued = /^(?::\d+)?$/.test(more!)
    ? ''
    : `/${more!.replace(/\0(\d+)\0/g, (_, each: string) => hole(each).fallback ?? GAP)}`.replace(/^\/+/, '/');
  return { url: `{${first.name}}${glued}${path}`, fallback: first.fallback };
}
