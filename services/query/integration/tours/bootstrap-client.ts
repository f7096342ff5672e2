import type { bootstrapClient, Kit, Offer } from '../../../../contracts/operations/integration/bootstrap-client.ts';
import type { Place, ServiceMiss } from '../../../../contracts/operations/integration/places.ts';
import type { Call } from '../../../../graph/answers/call.ts';
import type { Context, InputOf } from '../../../../graph/answers/context.ts';
import { Pager } from '../../../../graph/answers/pager.ts';
import { lackOf } from '../../../../graph/answers/sight.ts';
import { listNote, oneLine, viewOf } from '../../../../graph/answers/views.ts';
import { compareText, distinct, groupBy } from '../../../../graph/collections.ts';
import { connectionsAmong } from '../../../../graph/contacts/connections.ts';
import type { Contact } from '../../../../graph/contacts/contacts.ts';
import type { Endpoint } from '../../../../graph/contacts/endpoints/model.ts';
import { type End, endOf } from '../../../../graph/contacts/kind.ts';
import { nodeMap } from '../../../../graph/nodes.ts';
import { onceChecked, type Organisation, organisationOf } from '../../../../graph/organisation/members.ts';
import { answerAcross } from '../../../../graph/organisation/span.ts';
import { owningTeamsOf } from '../../../../graph/ownership/across.ts';
import { isTestPath } from '../../../../graph/search/path-roles.ts';
import { isWithin } from '../../../../graph/tree.ts';
import { unreadNote } from '../../organisation/unread.ts';
import { addCode, holds, placeOf, type Service, serviceNamed, surfaceOf } from './services.ts';
import { shapesOf } from './shapes.ts';

const USUAL_OFFER_BYTES = 120;
const MOST_CALLERS = 3;
const MOST_CONFIG_KEYS = 6;

/** An endpoint or topic of the service, and the certain uses of it. */
interface Offered {
  end: End;
  users: End[];
}

export async function answerKit(call: Call, input: InputOf<typeof bootstrapClient>): Promise<Kit | ServiceMiss> {
  const { result } = await onceChecked(
    call,
    await organisationOf(call),
    (organisation) => kitIn(call, organisation, input),
    ({ span }) => span.repositories.map(({ name }) => name),
    true,
  );
  return result;
}

async function kitIn(
  call: Call,
  organisation: Organisation,
  { service: text, only = '' }: InputOf<typeof bootstrapClient>,
): Promise<Kit | ServiceMiss> {
  const network = await connectionsAmong(call, organisation.members);
  const service = await serviceNamed(call, organisation, network, text);
  if ('miss' in service) return service;
  const { member, contacts, folder } = service;

  const uses = network.connections
    .filter(({ isToDeclaration }) => !isToDeclaration)
    .filter(({ certain, provider, consumer }) => certain && holds(service, provider) && !isTestPath(consumer.path));
  const usesByKey = groupBy(uses, ({ provider }) => keyOf(provider.contact));
  const ends = contacts.all
    .filter(({ type, role, path }) => role === 'provides' && /^(Endpoint|Topic)$/.test(type) && !isTestPath(path))
    .map((contact) => endOf(member, contact))
    .filter((end) => holds(service, end));
  const all = [...groupBy(ends, ({ contact }) => keyOf(contact))].map(([key, [end]]): Offered => {
    const users = (usesByKey.get(key) ?? []).map(({ consumer }) => consumer);
    return { end: end!, users: [...new Map(users.map((user) => [user.contact, user])).values()] };
  });
  const listed = all.filter(({ end }) => end.contact.name.toLowerCase().includes(only.toLowerCase())).sort(byWorth);

  const window = new Pager(call.input).window(listed, USUAL_OFFER_BYTES);
  const described = await call.read(member, (context) => describe(context, window));
  await addCode(
    call,
    organisation.members,
    described.flatMap(({ offer }) => offer.callers),
  );

  const routes = listed.flatMap(({ end }) => (end.contact.type === 'Endpoint' ? (end.contact.detail as Endpoint) : []));
  const summary = {
    service: service.label,
    frameworks: distinct(routes.flatMap(({ framework }) => framework ?? [])).sort(compareText),
    owners: await owningTeamsOf(call, [member], ends),
    totals: { endpoints: routes.length, topics: listed.length - routes.length },
    hosts: distinct(
      surfaceOf(contacts)
        .services.filter((each) => isWithin(each.folder, folder))
        .flatMap(({ names }) =>
          names.flatMap(({ name, isDeclared }) => (isDeclared && name.includes('.') ? name : [])),
        ),
    ),
    config: configOf(all.flatMap(({ users }) => users)),
    notes: [
      ...(listed.length < all.length
        ? [`Left out, since their names lack ${JSON.stringify(oneLine(only))}: ${all.length - listed.length}.`]
        : []),
      ...notesOn(call, service),
      ...(await unreadNote(call, { ...organisation, members: [member] })),
    ],
  };
  return answerAcross(call, organisation, listed.length, described, (shown) => ({
    body: {
      ...summary,
      offers: shown.map(({ offer }) => offer),
      types: [...new Map(shown.flatMap(({ types }) => types).map((type) => [type.id, type])).values()],
    },
    cited: [member.repository.name, ...shown.flatMap(({ offer }) => offer.callers.map(({ repository }) => repository))],
  }));
}

async function describe(context: Context, window: Offered[]): Promise<{ offer: Offer; types: Place[] }[]> {
  const handlers = await nodeMap(
    context.graph,
    window.flatMap(({ end }) => end.contact.handler ?? []),
  );
  const shapes = await shapesOf(context, [...handlers.values()]);
  return window.map(({ end, users }) => {
    const { type, name, handler, detail } = end.contact;
    const node = handlers.get(handler ?? '');
    const { request = [], response = [], types = [] } = shapes.get(handler ?? '') ?? {};
    const declaredAt = type === 'Endpoint' ? (detail as Endpoint).declaredAt : undefined;
    const offer: Offer = {
      type: type as Offer['type'],
      name,
      place: node ? { repository: end.repository, id: node.id, path: node.path, line: node.start } : placeOf(end),
      summary: node && viewOf(node).summary,
      request,
      response,
      declared_at: declaredAt && `${declaredAt.path}:${declaredAt.line}`,
      callers: users.slice(0, MOST_CALLERS).map(placeOf),
      caller_count: users.length,
    };
    return { offer, types };
  });
}

function configOf(users: End[]): Kit['config'] {
  const bases = users.flatMap(({ repository, contact }) => {
    const base = contact.type === 'Endpoint' ? (contact.detail as Endpoint).base : undefined;
    return base?.kind === 'config' ? { ...base, repository } : [];
  });
  return [...groupBy(bases, ({ key }) => key)]
    .map(([name, same]) => ({
      name,
      urls: distinct(same.flatMap(({ urls }) => urls)).slice(0, MOST_CALLERS),
      repositories: distinct(same.map(({ repository }) => repository)),
    }))
    .sort((a, b) => b.repositories.length - a.repositories.length || compareText(a.name, b.name))
    .slice(0, MOST_CONFIG_KEYS);
}

function notesOn(call: Call, { member, contacts, folder }: Service): string[] {
  const { unserved, unmounted } = surfaceOf(contacts);
  const names = (all: Contact[]): string[] => all.filter(({ path }) => isWithin(path, folder)).map(({ name }) => name);
  const sight = call.sightOf(member.repository);
  return [
    ...(sight.level === 'code' ? [] : [`Types need ${lackOf(sight)}.`]),
    ...listNote('Declared in OpenAPI, but no code is seen to serve it', names(unserved)),
    ...listNote('Left out, since no application is seen to mount them', names(unmounted)),
  ];
}

/** Endpoints before topics, and what others use before what nobody does. */
function byWorth(a: Offered, b: Offered): number {
  const pathOf = ({ end }: Offered): string => end.contact.name.replace(/^\S+ /, '');
  return (
    compareText(a.end.contact.type, b.end.contact.type) ||
    b.users.length - a.users.length ||
    compareText(pathOf(a), pathOf(b)) ||
    compareText(a.end.contact.name, b.end.contact.name)
  );
}

/** Two applications of one repository may each have the route. */
function keyOf({ type, name, detail }: Contact): string {
  return `${type}\n${name}\n${type === 'Endpoint' ? (detail as Endpoint).service : ''}`;
}
