import { CodeatlasError } from '../../../../contracts/errors.ts';
import type { ServiceMiss } from '../../../../contracts/operations/integration/places.ts';
import type {
  startIntegrationWalk,
  Tour,
  Walk,
} from '../../../../contracts/operations/integration/start-integration-walk.ts';
import type { Call } from '../../../../graph/answers/call.ts';
import type { InputOf } from '../../../../graph/answers/context.ts';
import { Pager } from '../../../../graph/answers/pager.ts';
import { compareText, groupBy } from '../../../../graph/collections.ts';
import { connectionsAmong } from '../../../../graph/contacts/connections.ts';
import type { Connection, End } from '../../../../graph/contacts/kind.ts';
import { onceChecked, type Organisation, organisationOf } from '../../../../graph/organisation/members.ts';
import { answerAcross } from '../../../../graph/organisation/span.ts';
import { isTestPath } from '../../../../graph/search/path-roles.ts';
import { isWithin } from '../../../../graph/tree.ts';
import { addCode, gapsIn, holds, placeOf, type Service, serviceNamed } from './services.ts';
import { stepsFrom, stepsTo } from './steps.ts';

const USUAL_TOUR_BYTES = 300;
/** A chain through others has at most so many links. */
const MOST_HOPS = 3;

/** A connection, in the direction in which a request, message or query travels. */
export type Link = Connection & { start: End; end: End };

export async function answerWalk(call: Call, input: InputOf<typeof startIntegrationWalk>): Promise<Walk | ServiceMiss> {
  const { result } = await onceChecked(
    call,
    await organisationOf(call),
    (organisation) => walkIn(call, organisation, input),
    ({ span }) => span.repositories.map(({ name }) => name),
    true,
  );
  return result;
}

async function walkIn(
  call: Call,
  organisation: Organisation,
  input: InputOf<typeof startIntegrationWalk>,
): Promise<Walk | ServiceMiss> {
  const network = await connectionsAmong(call, organisation.members);
  const from = await serviceNamed(call, organisation, network, input.from);
  if ('miss' in from) return from;
  const to = await serviceNamed(call, organisation, network, input.to);
  if ('miss' in to) return to;
  if (from.member === to.member && (isWithin(from.folder, to.folder) || isWithin(to.folder, from.folder))) {
    throw new CodeatlasError('invalid_input', `${from.label} and ${to.label} overlap. Name two separate services.`);
  }

  const all = network.connections.filter(({ isToDeclaration }) => !isToDeclaration).flatMap(linkOf);
  const between = (one: Service, other: Service): Link[] =>
    all.filter(({ start, end }) => holds(one, start) && holds(other, end)).sort(inReadingOrder);
  const [forward, backward] = [between(from, to), between(to, from)];
  const byCertainty = groupBy([...forward, ...backward], ({ certain }) => certain);
  const [certain, heuristic] = [byCertainty.get(true) ?? [], byCertainty.get(false) ?? []];
  const links = [...certain, ...heuristic];
  const labelOf = (end: End): string => [from, to].find((each) => holds(each, end))?.label ?? end.repository;
  const chains = certain.length > 0 ? [] : [chain(all, from, to, labelOf), chain(all, to, from, labelOf)];
  const hopOf = ({ start, end, type, name }: Link): Pick<Tour, 'from' | 'to' | 'type' | 'name'> => {
    return { from: labelOf(start), to: labelOf(end), type, name };
  };
  const indirect = chains
    .filter((hops) => hops !== undefined)
    .map((hops) => hops.map((link) => ({ ...hopOf(link), start: placeOf(link.start), end: placeOf(link.end) })));

  const tours: Tour[] = [];
  for (const link of new Pager(call.input).window(links, USUAL_TOUR_BYTES)) {
    const [sender, receiver] = holds(from, link.start) ? [from, to] : [to, from];
    const before = await call.read(sender.member, (context) => stepsTo(context, link));
    const { steps, more } = await call.read(receiver.member, (context) => stepsFrom(context, link));
    const { certain: isCertain, reason } = link;
    tours.push({ ...hopOf(link), certain: isCertain, reason, steps: [...before, ...steps], more_effects: more });
  }
  const callers = tours.flatMap(({ steps }) => steps.filter(({ role }) => role === 'caller'));
  await addCode(call, organisation.members, callers);

  const gaps = await gapsIn(call, organisation, [from, to]);
  const summary = {
    from: from.label,
    to: to.label,
    totals: {
      forward: forward.filter((link) => link.certain).length,
      backward: backward.filter((link) => link.certain).length,
      heuristic: heuristic.length,
    },
    indirect,
    is_incomplete: gaps.length + heuristic.length > 0 || [from, to].some(({ member }) => !member.freshness.fresh),
    notes: [
      ...(certain.length > 0 ? [] : ['HTTP calls, topics and tables count. For imports, see find_consumers.']),
      ...gaps,
    ],
  };
  const cited = [
    ...[from, to].map(({ member }) => member.repository.name),
    ...indirect.flat().map(({ end }) => end.repository),
  ];
  return answerAcross(call, organisation, links.length, tours, (shown) => ({
    body: { ...summary, tours: shown },
    cited,
  }));
}

function linkOf(connection: Connection): Link | never[] {
  const { type, consumer, provider } = connection;
  if (type === 'ConfigKey' || isTestPath(consumer.path) || isTestPath(provider.path)) return [];
  return type === 'Topic'
    ? { ...connection, start: provider, end: consumer }
    : { ...connection, start: consumer, end: provider };
}

function inReadingOrder(a: Link, b: Link): number {
  const rank = ({ type }: Link): number => ['Endpoint', 'Topic', 'Table'].indexOf(type);
  return rank(a) - rank(b) || compareText(a.start.path, b.start.path) || a.start.line - b.start.line;
}

/** The shortest way from one service to the other over certain links. */
function chain(all: Link[], from: Service, to: Service, labelOf: (end: End) => string): Link[] | undefined {
  const leaving = groupBy(all.filter(({ certain }) => certain).sort(inReadingOrder), ({ start }) => labelOf(start));
  const ways = new Map<string, Link[]>([[from.label, []]]);
  for (const [label, way] of ways) {
    for (const link of way.length < MOST_HOPS ? (leaving.get(label) ?? []) : []) {
      if (!ways.has(labelOf(link.end))) ways.set(labelOf(link.end), [...way, link]);
    }
  }
  return ways.get(to.label);
}
