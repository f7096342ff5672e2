import { pathOfId } from '../../../../contracts/graph.ts';
import { keyLabel } from '../../../../contracts/operations/impact-keys.ts';
import type { Step } from '../../../../contracts/operations/integration/start-integration-walk.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { viewOf } from '../../../../graph/answers/views.ts';
import { compareText } from '../../../../graph/collections.ts';
import type { Contact } from '../../../../graph/contacts/contacts.ts';
import type { Endpoint } from '../../../../graph/contacts/endpoints/model.ts';
import { nodeMap } from '../../../../graph/nodes.ts';
import { isTestPath } from '../../../../graph/search/path-roles.ts';
import { urlOf } from '../../endpoints/get-api-surface.ts';
import { contactsByCode, verbOf } from '../../impact/touched.ts';
import { placeOf } from './services.ts';
import type { Link } from './walk.ts';

/** How many calls are followed from a caller upwards, and from a handler downwards. */
const DEPTH = 5;
const MOST_FOLLOWED = 300;
const MOST_EFFECTS = 8;

/** What sets the caller off, where that is an endpoint or a topic, and the caller. */
export async function stepsTo(context: Context, { start }: Link): Promise<Step[]> {
  const { byHandler } = await contactsByCode(context);
  const caller: Step = { ...placeOf(start), role: 'caller', action: tableVerb(start.contact) };
  for (const [id, way] of await callsAround(context, start.symbol, 'up')) {
    const [entry] = byHandler.get(id) ?? [];
    const through = way.toReversed();
    if (entry)
      return [
        { ...stepAt(start.repository, entry, 'entry'), through: through.filter((each) => each !== entry.symbol) },
        caller,
      ];
  }
  return [caller];
}

/** The far end of a link, its handler, and what the handler stores, publishes and calls in turn. */
export async function stepsFrom(context: Context, { end, type }: Link): Promise<{ steps: Step[]; more: number }> {
  const { repository, contact } = end;
  const key: Step = { ...placeOf(end), role: 'key', action: tableVerb(contact) };
  // A loop over a subscription is its own handler.
  const id = contact.handler ?? (type === 'Topic' && end.symbol !== end.path ? end.symbol : undefined);
  const node = id === undefined ? undefined : (await nodeMap(context.graph, [id])).get(id);
  if (!node) return { steps: [key], more: 0 };

  const { bySymbol } = await contactsByCode(context);
  const effects = new Map<string, Step>();
  for (const [each, way] of await callsAround(context, node.id, 'down')) {
    for (const effect of bySymbol.get(each)?.filter(isEffect) ?? []) {
      const step = { ...stepAt(repository, effect, 'effect'), through: way.slice(0, -1) };
      if (!effects.has(step.action)) effects.set(step.action, step);
    }
  }
  const { summary } = viewOf(node);
  const action = summary ? `- ${summary}` : '';
  const handler: Step = { repository, id: node.id, path: node.path, line: node.start, role: 'handler', action };
  // A decorated function, or one that loops over its messages, is the key's place and the handler in one.
  const arrival = node.id === end.symbol ? [{ ...key, action }] : [key, handler];
  return {
    steps: [...arrival, ...[...effects.values()].slice(0, MOST_EFFECTS)],
    more: Math.max(0, effects.size - MOST_EFFECTS),
  };
}

function isEffect({ type, role }: Contact): boolean {
  return type === 'Topic' ? role === 'provides' : type !== 'ConfigKey' && role === 'consumes';
}

function stepAt(repository: string, contact: Contact, role: Step['role']): Step {
  const { type, symbol, path, lines } = contact;
  // Its path alone would hide that a call goes to a third party.
  const endpoint = type === 'Endpoint' ? (contact.detail as Endpoint) : undefined;
  const name = endpoint ? `${endpoint.method} ${urlOf(endpoint)}` : contact.name;
  return {
    repository,
    id: symbol,
    path,
    line: lines[0]!,
    role,
    action: `${verbOf(contact)} ${keyLabel({ ...contact, name })}`,
  };
}

/** For other keys, the role of a step says it all. */
function tableVerb(contact: Contact): string {
  return contact.type === 'Table' ? verbOf(contact) : '';
}

/** The callers or callees of a symbol, itself and the nearest first, each with the way there from the symbol. */
async function callsAround({ graph }: Context, start: string, side: 'up' | 'down'): Promise<Map<string, string[]>> {
  const ways = new Map<string, string[]>([[start, []]]);
  for (let level = [start], depth = 0; level.length > 0 && depth < DEPTH; depth++) {
    const edges = await (side === 'up' ? graph.edgesTo(level, ['CALLS']) : graph.edgesFrom(level, ['CALLS']));
    const order = new Map(level.map((id, index) => [id, index]));
    const steps = edges
      .map(({ from, to, lines }) => ({ ...(side === 'up' ? { near: to, far: from } : { near: from, far: to }), lines }))
      .sort(
        (a, b) => order.get(a.near)! - order.get(b.near)! || a.lines[0]! - b.lines[0]! || compareText(a.far, b.far),
      );
    level = [];
    for (const { near, far } of steps) {
      if (ways.has(far) || isTestPath(pathOfId(far)) || ways.size > MOST_FOLLOWED) continue;
      ways.set(far, [...ways.get(near)!, far]);
      level.push(far);
    }
  }
  return ways;
}
