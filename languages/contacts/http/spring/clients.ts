import { ANY_METHOD } from '../../../../contracts/endpoints.ts';
import { withPlaceholders } from '../../evaluate/jvm.ts';
import type { CallRule, Finding, Framework } from '../../framework.ts';
import { concatenate, either, itemsOf, NOTHING, stepOf, text, textsOf, UNKNOWN_VALUE } from '../../values.ts';
import type { Call, Definition, Outside, Value } from '../../values.ts';
import { calls } from '../clients.ts';
import { lastStep } from '../routers.ts';
import { MAPPING, mappingOf, methodNamed, springName } from './annotations.ts';

const SPRING = String.raw`^(?:org\.springframework\.[a-z.]+)?`;
const TEMPLATE_METHODS = `getForObject getForEntity postForObject postForEntity postForLocation patchForObject
  headForHeaders optionsForAllow put delete exchange`.split(/\s+/);
const VERB = '(?:get|post|put|patch|delete|head|options|method)';
const FLUENT = String.raw`${SPRING}(?:Web|WebTest|Rest)Client\b.*\.${VERB}\(\)(?:\.\w+\(\))*\.uri`;
const EXCHANGE = springName('(?:Http|Get|Post|Put|Patch|Delete)Exchange');

const restTemplate: CallRule = {
  names: TEMPLATE_METHODS,
  origin: new RegExp(
    String.raw`${SPRING}(?:(?:Test)?RestTemplate|RestOperations|RestTemplateBuilder\b.*\.build)\(\)\.(?:${TEMPLATE_METHODS.join('|')})$`,
  ),
  find(call, callee) {
    const verb = /^[a-z]+/.exec(lastStep(callee))![0];
    const root = stepOf(callee, /\.rootUri\(\)$/)?.call?.argument(0) ?? NOTHING;
    return calls(
      'RestTemplate',
      verb === 'exchange' ? methodIn(call.argument(1)) : text([verb]),
      root,
      call.argument(0),
    );
  },
};

/** `client.get().uri("/users")`, and `client.get().uri(builder -> builder.path("/users").build())`. */
const fluentClient: CallRule = {
  names: ['uri', 'path'],
  origin: new RegExp(String.raw`${FLUENT}(?:\(\)<0>\.path)?$`),
  find(call, callee) {
    const url = call.argument(0);
    if (url.kind === 'structure') return [];
    const start = stepOf(callee, new RegExp(String.raw`\.${VERB}\(\)$`))!;
    const verb = lastStep(start).slice(0, -2);
    const method = verb === 'method' ? methodIn(start.call?.argument(0) ?? UNKNOWN_VALUE) : text([verb]);
    const hasOwnBase = textsOf(url).every(([first]) => typeof first === 'object' && first.source === 'unknown');
    return calls(
      /(?:Web|WebTest|Rest)Client/.exec(callee.origin)![0],
      method,
      hasOwnBase ? NOTHING : baseOf(start),
      url,
    );
  },
};

const standardClient: CallRule = {
  names: ['build'],
  origin: /^(?:java\.net\.http\.)?HttpRequest\.newBuilder\(\).*\.build$/,
  find(_, callee) {
    const url = stepOf(callee, /\.(?:uri|newBuilder)\(\)$/)?.call?.argument(0) ?? NOTHING;
    const step = stepOf(callee, /\.(?:GET|POST|PUT|DELETE|HEAD|method)\(\)$/);
    const name = step && lastStep(step).slice(0, -2);
    const method = !name ? NOTHING : name === 'method' ? (step.call?.argument(0) ?? UNKNOWN_VALUE) : text([name]);
    return calls('java.net.http', method, NOTHING, url);
  },
};

export const springClients: Framework = {
  calls: [restTemplate, fluentClient, standardClient],
  decorators: [
    { names: ['FeignClient'], origin: springName('FeignClient'), find: feignCalls },
    {
      names: ['GetExchange', 'PostExchange', 'PutExchange', 'PatchExchange', 'DeleteExchange'],
      origin: EXCHANGE,
      find(_, method, owner) {
        const [prefix = text([])] = itemsOf((owner && mappingOf(owner, EXCHANGE)?.paths) ?? NOTHING);
        const hasHost =
          prefix.kind === 'text' && prefix.parts.some((part) => typeof part !== 'string' || part.includes('://'));
        return declaredCalls(
          'HTTP interface',
          method,
          EXCHANGE,
          hasHost ? prefix : concatenate([UNKNOWN_VALUE, prefix]),
        );
      },
    },
  ],
};

/** Without a URL, its name is that of a service, which discovery finds as it would a host. */
function feignCalls(annotation: Call, client: Definition): Finding[] {
  const name = either([annotation.argument(0, 'value'), annotation.keyword('name')]);
  const url = annotation.keyword('url');
  const host = withPlaceholders(url.kind === 'nothing' ? name : url);
  const isBare = host.kind === 'text' && typeof host.parts[0] === 'string' && !host.parts[0].includes('://');
  const path = itemsOf(annotation.keyword('path')).flatMap((each) => [text(['/']), withPlaceholders(each)]);
  const base = concatenate([text(isBare ? ['http://'] : []), host, ...path]);
  return [client, ...client.ancestors()].flatMap((owner) =>
    owner.members().flatMap((method) => declaredCalls('Feign', method, MAPPING, base)),
  );
}

function declaredCalls(framework: string, method: Definition, origin: RegExp, base: Value): Finding[] {
  const mapping = mappingOf(method, origin);
  if (!mapping) return [];
  const [verb] = mapping.methods;
  const [path = text([])] = itemsOf(mapping.paths);
  const line = mapping.call.place?.line;
  return calls(framework, verb === ANY_METHOD ? NOTHING : text([verb!]), base, path).map((finding) => ({
    ...finding,
    ...(line !== undefined && { from: method.id, line }),
  }));
}

function methodIn(value: Value): Value {
  const [name] = methodNamed(value);
  return name ? text([name]) : UNKNOWN_VALUE;
}

/** A client that is injected may have any base, and one that a test is given has its own application's. */
function baseOf(start: Outside): Value {
  const given = stepOf(start, /\.(?:baseUrl|create)\(\)$/)?.call?.argument(0);
  return given ?? (start.origin.includes('WebTestClient') ? NOTHING : UNKNOWN_VALUE);
}
