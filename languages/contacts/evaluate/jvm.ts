// What the JDK and Spring do with texts and settings.
import { either, literalOf, optionsOf, text, type Call, type Hole, type Value } from '../values.ts';

const PLACEHOLDER = /\$\{([\w.-]+)(?::((?:[^{}]|\{[^{}]*\})*))?\}/g;
const INJECTS_SETTING = /^(?:org\.springframework\.beans\.factory\.annotation\.)?Value$/;
const READS_SETTING = /^org\.springframework\.core\.env\.Environment\(\)\.get(?:Required)?Property$/;
const MAKES_URL =
  /^(?:(?:java\.net\.)?(?:URI(?:\.create)?|URL)|[a-z.]*UriComponentsBuilder\.from(?:HttpUrl|UriString|Path))$/;

/** The methods of a URL's builder that leave its path as it is. */
export const KEEPS_URL = /^(?:build(?:AndExpand)?|queryParam\w*|toUri(?:String)?|toURI|expand)$/;

export function jvmCall(origin: string, call: Call): Value | undefined {
  if (INJECTS_SETTING.test(origin)) return withPlaceholders(call.argument(0, 'value'));
  if (MAKES_URL.test(origin) && call.count === 1) return call.argument(0);
  const name = READS_SETTING.test(origin) ? literalOf(call.argument(0)) : undefined;
  return name === undefined ? undefined : either([text([{ source: 'setting', name }]), call.argument(1)]);
}

/** Each `${key}` and `${key:default}` becomes a hole. */
export function withPlaceholders(value: Value): Value {
  return either(
    optionsOf(value).map((option) =>
      option.kind === 'text'
        ? text(option.parts.flatMap((part) => (typeof part === 'string' ? split(part) : part)))
        : option,
    ),
  );
}

function split(written: string): (string | Hole)[] {
  const parts: (string | Hole)[] = [];
  let start = 0;
  for (const { 0: whole, 1: name, 2: fallback, index } of written.matchAll(PLACEHOLDER)) {
    parts.push(written.slice(start, index), {
      source: 'setting',
      name: name!,
      fallback: fallback?.replace(PLACEHOLDER, '{}'),
    });
    start = index + whole.length;
  }
  return [...parts, written.slice(start)];
}
