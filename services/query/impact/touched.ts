import type { TableDetail } from '../../../contracts/data-contacts.ts';
import { keyId, pathOfId } from '../../../contracts/graph.ts';
import type { Touched } from '../../../contracts/operations/impact-keys.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { remembered } from '../../../graph/answers/remember.ts';
import { compareText, groupBy } from '../../../graph/collections.ts';
import { type Contact, contactsOf } from '../../../graph/contacts/contacts.ts';
import { nodeMap } from '../../../graph/nodes.ts';
import type { GraphReader } from '../../../contracts/store.ts';
import type { Reach } from '../../../graph/impact.ts';
import { isTestPath } from '../../../graph/search/path-roles.ts';
import { languageOf } from '../../../languages/registry.ts';
import type { Change } from './change.ts';

const VERBS = {
  Endpoint: { provides: 'serves', consumes: 'calls' },
  Topic: { provides: 'publishes', consumes: 'subscribes to' },
  ConfigKey: { provides: 'sets', consumes: 'reads' },
  Table: { provides: 'defines', consumes: 'uses' },
};
const TABLE_VERBS = { create: 'creates', model: 'models', alter: 'alters', read: 'reads', write: 'writes' };

export const contactsByCode = remembered(async (context: Context) => {
  const { all } = await contactsOf(context);
  return { bySymbol: groupBy(all, ({ symbol }) => symbol), byHandler: groupBy(all, ({ handler }) => handler) };
});

/** The contacts of changed and affected code, nearest first. */
export async function touchedBy(
  context: Context,
  { nodes, lines }: Pick<Change, 'nodes' | 'lines'>,
  reached: readonly Reach[],
): Promise<Touched[]> {
  const { bySymbol, byHandler } = await contactsByCode(context);
  if (bySymbol.size === 0) return [];
  const touched = new Map<string, Touched>();
  const add = (contacts: Contact[] | undefined, reach?: Reach): void => {
    for (const contact of contacts ?? []) {
      const each = touchedOf(contact, reach);
      // A file sets a key for several services, while a function that reads a table twice is one reader.
      const label = [each.id, each.handler, each.type, each.name, each.verb, each.id === each.path && each.line].join(
        '\n',
      );
      if (!touched.has(label)) touched.set(label, each);
    }
  };
  for (const { id, type, path, parent } of nodes) {
    add(byHandler.get(id));
    add(onLines(bySymbol.get(id) ?? [], lines?.get(path)));
    if (type === 'Property') add(bySymbol.get(parent!)?.filter(definesTable));
  }
  for (const reach of reached) {
    // What a test writes or serves to set itself up is nothing that the outside could notice.
    if (reach.type === 'IMPORTS' || reach.isInlineTest || isTestPath(pathOfId(reach.id))) continue;
    add(byHandler.get(reach.id), reach);
    // A function that registers many handlers is affected by each, and that says nothing about the others.
    const own = bySymbol.get(reach.id)?.filter((contact) => !contact.handler && !definesTable(contact));
    add(
      own?.filter(({ symbol, path, lines: at }) => symbol !== path || at.includes(reach.line)),
      reach,
    );
  }
  return [...touched.values()].sort(
    (a, b) => a.distance - b.distance || compareText(a.path, b.path) || a.line - b.line,
  );
}

export function touchedOf(contact: Contact, reach?: Reach): Touched {
  const { type, name, role, symbol, handler, path, lines } = contact;
  const { distance = 0, evidence = contact.evidence } = reach ?? {};
  return {
    type,
    name,
    role,
    verb: verbOf(contact),
    id: symbol,
    ...(handler && handler !== symbol && { handler }),
    path,
    line: lines[0]!,
    distance,
    evidence,
  };
}

export function verbOf({ type, role, detail }: Contact): string {
  if (type !== 'Table' || !detail) return VERBS[type][role];
  return TABLE_VERBS[(detail as TableDetail).action];
}

/** The first step of an impact that starts at a key. */
export type Start = Reach & { handler?: string };

export function startAt({ type, name, role, id, handler, line, evidence }: Touched): Start {
  return {
    id,
    handler,
    line,
    distance: 1,
    evidence,
    type: role === 'provides' ? 'PROVIDES' : 'CONSUMES',
    to: keyId(type, name),
  };
}

/** An impact goes on from a handler, and not from the code that registers it. */
export async function atHandlers(graph: GraphReader, starts: readonly Start[]): Promise<Reach[]> {
  const handlers = await nodeMap(
    graph,
    starts.flatMap(({ handler }) => handler ?? []),
  );
  return starts.map(({ handler, ...reach }) => {
    const node = handlers.get(handler ?? '');
    return node ? { ...reach, id: node.id, line: node.start } : reach;
  });
}

function definesTable({ type, role }: Contact): boolean {
  return type === 'Table' && role === 'provides';
}

/** Of a changed symbol's contacts, those that a diff bears on. A whole file, or a list of routes, is too coarse a unit. */
function onLines(contacts: Contact[], changed: number[] | undefined): Contact[] {
  if (!changed) return contacts;
  return contacts.filter((contact) => {
    const { type, symbol, path, handler, lines } = contact;
    if (symbol !== path && !handler) return true;
    if (type === 'ConfigKey' || languageOf(path)) return lines.some((line) => changed.includes(line));
    // In a schema, a definition runs on until the next one.
    const starts = contacts.flatMap((other) => other.lines);
    return (
      changed.length === 0 ||
      changed.some((line) => lines.includes(Math.max(...starts.filter((start) => start <= line))))
    );
  });
}
