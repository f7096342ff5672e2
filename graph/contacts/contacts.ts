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
import { compareText } from '../collections.ts';
import type { ContactKind } from './kind.ts';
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

interface OfType {
  /** By place. */
  contacts: Contact[];
  learnt?: unknown;
}

const COMPOSERS = new Map(
  KINDS.map((kind) => [kind.type, remembered((context: Context) => composed(kind, context))] as const),
);
const TYPES = [...COMPOSERS.keys()].sort(compareText);

/** The contacts of one repository, as their kinds compose them. */
export const contactsOf = remembered(async (context: Context): Promise<Contacts> => {
  const ofTypes = await Promise.all(TYPES.map((type) => contactsOfType(context, type)));
  return {
    all: ofTypes.flatMap(({ contacts }) => contacts),
    learnt: Object.fromEntries(ofTypes.map(({ learnt }, index) => [TYPES[index], learnt])),
  };
});

/** A repository with an ORM has many more uses of tables than routes, so ask for one type where that is enough. */
export function contactsOfType(context: Context, type: ContactType): Promise<OfType> {
  return COMPOSERS.get(type)!(context);
}

async function composed(kind: ContactKind, context: Context): Promise<OfType> {
  const edges = await Promise.all(KEY_EDGE_TYPES.map((type) => context.graph.edgesOfType(type, kind.type)));
  const written = edges.flat().flatMap(contactsIn).sort(inFixedOrder);
  const { contacts, learnt }: OfType = (await kind.compose?.(written, context)) ?? { contacts: written };
  return { contacts: contacts.toSorted(inFixedOrder), learnt };
}

/** An edge's detail has an entry for each time that its symbol names the key. */
function contactsIn({ type: edgeType, from: symbol, to, lines, evidence, detail: json }: GraphEdge): Contact[] {
  const { type, name } = keyOfId(to) as { type: ContactType; name: string };
  const role = edgeType === 'PROVIDES' ? 'provides' : 'consumes';
  const path = pathOfId(symbol);
  if (json === undefined) return [{ type, name, role, symbol, path, lines, evidence }];
  return (JSON.parse(json) as { line: number; handler?: string }[]).map(({ line, ...detail }) => {
    const contact: Contact = { type, name, role, symbol, path, lines: [line], evidence, detail };
    if (detail.handler) contact.handler = detail.handler;
    return contact;
  });
}

function inFixedOrder(a: Contact, b: Contact): number {
  return (
    compareText(a.path, b.path) ||
    a.lines[0]! - b.lines[0]! ||
    compareText(a.name, b.name) ||
    compareText(a.role, b.role) ||
    compareText(a.symbol, b.symbol)
  );
}
