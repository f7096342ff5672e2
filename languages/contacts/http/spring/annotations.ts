import { ANY_METHOD, joinPaths } from '../../../../contracts/endpoints.ts';
import { withPlaceholders } from '../../evaluate/jvm.ts';
import { either, itemsOf, NOTHING, type Call, type Definition, type Value } from '../../values.ts';
import { lastStep } from '../routers.ts';

/** A name that came through `import a.b.*` has no package in its origin. */
export function springName(names: string): RegExp {
  return new RegExp(String.raw`^(?:org\.springframework\.[a-z.]+)?(?:${names})$`);
}

export const MAPPING = springName('(?:Request|Get|Post|Put|Patch|Delete)Mapping');

/** An annotation that says which requests a class or method is for. */
export interface Mapping {
  call: Call;
  methods: string[];
  /** Nothing, one text, or a list of them. */
  paths: Value;
}

export function mappingOf(definition: Definition, origin: RegExp): Mapping | undefined {
  for (const call of definition.decorators()) {
    const { callee } = call;
    if (callee.kind !== 'outside' || !origin.test(callee.origin)) continue;
    const verb = /^(?:Get|Post|Put|Patch|Delete)/.exec(lastStep(callee))?.[0];
    const listed = itemsOf(call.keyword('method')).flatMap(methodNamed);
    const given = either([call.argument(0, 'value'), call.keyword('path'), call.keyword('url')]);
    const items = itemsOf(given).map(withPlaceholders);
    return {
      call,
      methods: verb ? [verb.toUpperCase()] : listed.length ? listed : [ANY_METHOD],
      paths: items.length ? { kind: 'list', items: () => items } : NOTHING,
    };
  }
  return undefined;
}

/** Of `HttpMethod.GET`, `RequestMethod.GET` or `"GET"`. */
export function methodNamed(value: Value): string[] {
  const name = value.kind === 'outside' ? lastStep(value) : value.kind === 'text' ? value.parts[0] : undefined;
  return typeof name === 'string' && /^[A-Z]+$/.test(name) ? [name] : [];
}

/** `/{id:\\d+}`, `/{*rest}`, `/*` and `/**`. */
export function patternSyntax(written: string): string[] {
  const path = written
    .replace(/\{(\w+):(?:[^{}]|\{[^{}]*\})*\}/g, '{$1}')
    .replace(/(?<!\{)\*\*?/g, (stars) => (stars === '**' ? '{*}' : '{}'));
  return [joinPaths('/', path).replace(/^\/$/, path)];
}
