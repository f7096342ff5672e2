import { keyOfId } from '../../../../contracts/graph.ts';
import type { Contact, ContactType } from '../../../../graph/contacts/contacts.ts';

const PREFIXES = { Topic: 'topic:', Table: 'table:', ConfigKey: 'config:', Endpoint: '' } as const;
const ENDPOINT = /^(?:(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|ANY|ALL|\*)\s+)?(?:https?:\/\/[^/]*)?(\/\S*)$/i;
const PARAMETER = /\$?\{[^}]*\}|<[^>]*>|\[[^\]]*\]+|:\w+\??/g;
const RPC = /^\/?((?:\w+\.)*(\w+\/\w+))$/;
const ANY_METHOD = /^(ANY|ALL|\*)$/;

/** A key as somebody wrote it. Without a type, it may be any but a route. */
export interface WantedKey {
  type?: ContactType;
  name: string;
}

export function wantedKeyOf(text: string): WantedKey {
  const key = keyOfId(text);
  if (key && key.type !== 'Export') return { type: key.type, name: key.name };
  if (ENDPOINT.test(text)) return { type: 'Endpoint', name: text };
  const [type, prefix] = Object.entries(PREFIXES).find(([, each]) => each && text.startsWith(each)) ?? [];
  return prefix ? { type: type as ContactType, name: text.slice(prefix.length).trim() } : { name: text };
}

/** What to write to mean this key and no other thing of its name. */
export function targetOfKey({ type, name }: Pick<Contact, 'type' | 'name'>): string {
  return PREFIXES[type] + name;
}

/** Those of the contacts' names that are meant. An endpoint that is written alike hides those that only fit. */
export function namesMeant({ type, name }: WantedKey, of: ContactType, names: Iterable<string>): string[] {
  if ((type ?? of) !== of) return [];
  if (of !== 'Endpoint') return [...names].filter((each) => each === (of === 'Table' ? name.toLowerCase() : name));
  const all = [...names];
  const rpcs = rpcsMeant(name, all);
  if (rpcs.length > 0 || !type) return rpcs;
  const wanted = routeOf(name);
  const routes = all.flatMap((each) => {
    const route = routeOf(each);
    const isMethod = !wanted?.method || !route?.method || route.method === wanted.method;
    return wanted && route && isMethod && route.parts.length === wanted.parts.length ? { each, ...route } : [];
  });
  const fitting = (fits: (part: string, asked: string) => boolean): string[] =>
    routes.filter(({ parts }) => parts.every((part, at) => fits(part, wanted!.parts[at]!))).map(({ each }) => each);
  const alike = fitting((part, asked) => part === asked);
  return alike.length > 0 ? alike : fitting((part, asked) => part === asked || part === '{}');
}

/** What tells keys apart when they are compared for a slip: not the case, the method or the names of parameters. */
export function gistOf(name: string): string {
  return (routeOf(name)?.parts.join('/') ?? name).toLowerCase();
}

/** Either side may lack the package, but for a name that is written like a path. */
function rpcsMeant(text: string, names: readonly string[]): string[] {
  const [, whole, short] = RPC.exec(text) ?? [];
  if (!whole) return [];
  const exact = names.filter((each) => each === whole);
  if (text.startsWith('/') || (exact.length > 0 && whole !== short)) return exact;
  return names.filter((each) => each === short || (each.endsWith(`.${whole}`) && RPC.test(each)));
}

function routeOf(text: string): { method?: string; parts: string[] } | undefined {
  const [, written, path] = ENDPOINT.exec(text) ?? [];
  const method = written?.toUpperCase();
  const parts = path
    ?.replace(PARAMETER, '{}')
    .replace(/[?#].*/, '')
    .split('/')
    .filter(Boolean);
  return parts && { method: method && !ANY_METHOD.test(method) ? method : undefined, parts };
}
