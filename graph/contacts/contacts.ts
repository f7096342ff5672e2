import {
  type Evidence,
  type GraphEdge,
  KEY_EDGE_TYPES,
  keyOfId,
  type KeyType,
  pathOfId,
} from '../../contracts/graph.ts';
import type { Context } from '../answers/context.ts';
import { remembered } from '../answers/remember.ts';
import { compareText, groupBy } from '../collections.ts';
import { KINDS } from './kinds.ts';

export type ContactType = Exclude<KeyType, 'Export'>;

/** One place where a repository meets the outside: it provides or consumes an endpoint, topic, config key or table. */
export interface Contact<Detail = unknown> {
  type: ContactType;
  /** The name of the key. */
  name: string;
  /** The name that its own repository knows, where it took another repository's constant to tell `name`. */
  written?: string;
  role: 'provides' | 'consumes';
  /** The id of the symbol or file in which it is written. */
  symbol: string;
  path: string;
  /** One line, unless the detail is absent. */
  lines: number[];
  evidence: Evidence;
  /** The id of the function that answers the endpoint or receives the messages. */
  handler?: string;
  /** Its shape depends on the type. It may be absent at the access level `metadata`. */
  detail?: Detail;
}

export interface Contacts {
  /** By type, then by place. */
  all: Contact[];
  /** What each kind's `compose` learnt about the repository. */
  learnt: Partial<Record<ContactType, unknown>>;
}

const EXPORT_PREFIX = '/Export/';

/** The contacts of one repository, as their kinds compose them. */
export const contactsOf = remembered(async (context: Context): Promise<Contacts> => {
  const edges = await Promise.all(KEY_EDGE_TYPES.map((type) => context.graph.edgesOfType(type)));
  const written = edges
    .flatMap((list) => list.filter(({ to }) => !to.startsWith(EXPORT_PREFIX)))
    .flatMap(contactsIn)
    .sort(inFixedOrder);
  const byType = groupBy(written, ({ type }) => type);
  const learnt: Contacts['learnt'] = {};
  for (const kind of KINDS) {
    const composed = await kind.compose?.(byType.get(kind.type) ?? [], context);
    if (!composed) continue;
    byType.set(kind.type, composed.contacts);
    learnt[kind.type] = composed.learnt;
  }
  return { all: [...byType.values()].flat().sort(inFixedOrder), learnt };
});

/** An edge's detail has an entry for each time that its symbol names the key. */
function contactsIn({ type, from, to, lines, evidence, detail: json }: GraphEdge): Contact[] {
  const key = keyOfId(to) as { type: ContactType; name: string };
  const role = type === 'PROVIDES' ? 'provides' : 'consumes';
  const contact: Contact = { ...key, role, symbol: from, path: pathOfId(from), lines, evidence };
  if (json === undefined) return [contact];
  return (JSON.parse(json) as { line: number; handler?: string }[]).map(({ line, ...detail }) => ({
    ...contact,
    lines: [line],
    ...(detail.handler && { handler: detail.handler }),
    detail,
  }));
}

function inFixedOrder(a: Contact, b: Contact): number {
  return (
    compareText(a.type, b.type) ||
    compareText(a.path, b.path) ||
    a.lines[0]! - b.lines[0]! ||
    compareText(a.name, b.name) ||
    compareText(a.role, b.role) ||
    compareText(a.symbol, b.symbol)
  );
}
