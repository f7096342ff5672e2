import type { TopicDetail } from '../../../../contracts/data-contacts.ts';
import type { Consumer, Subject } from '../../../../contracts/operations/organisation/find-consumers.ts';
import type { Call } from '../../../../graph/answers/call.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { listNote } from '../../../../graph/answers/views.ts';
import { distinct, groupBy } from '../../../../graph/collections.ts';
import { connectionsAmong, type Network } from '../../../../graph/contacts/connections.ts';
import { type Contact, contactsOf, type ContactType } from '../../../../graph/contacts/contacts.ts';
import type { Endpoint, HttpSurface } from '../../../../graph/contacts/endpoints/model.ts';
import { type Connection, type End, endOf } from '../../../../graph/contacts/kind.ts';
import { isDeclaration } from '../../../../graph/contacts/rpcs/model.ts';
import { unreadContactNotes } from '../../../../graph/contacts/unread.ts';
import { unsearchedNotes } from '../../../../graph/contacts/unsearched.ts';
import { gap } from '../../../../graph/near-matches.ts';
import type { Organisation } from '../../../../graph/organisation/members.ts';
import { isTestPath } from '../../../../graph/search/path-roles.ts';
import { unreadNote } from '../unread.ts';
import type { Findings, Meaning } from './findings.ts';
import { gistOf, namesMeant, targetOfKey, type WantedKey } from './key-names.ts';

const KINDS: Record<ContactType, Consumer['kind']> = {
  Endpoint: 'request',
  Topic: 'subscription',
  Table: 'query',
  ConfigKey: 'setting',
};

/** A network, arranged for questions about one key. */
interface Keys {
  /** By name. */
  ends: Map<ContactType, Record<Contact['role'], Map<string, End[]>>>;
  connections: Map<string, Connection[]>;
  byConsumer: Map<Contact, Connection[]>;
  parties: Network['parties'];
}

const arranged = new WeakMap<Network['connections'], Keys>();

/** One for each type of key that has this name. `provider` keeps only what that repository provides. */
export async function keyMeanings(
  call: Call,
  organisation: Organisation,
  wanted: WantedKey,
  provider: string | undefined,
): Promise<Meaning[]> {
  const isOfProvider = ({ repository }: End): boolean => (provider ?? repository) === repository;
  const endsNamed = (keys: Keys, type: ContactType): End[] =>
    (['provides', 'consumes'] as const).flatMap((role) => {
      const byName = keys.ends.get(type)?.[role] ?? new Map<string, End[]>();
      const all = namesMeant(wanted, type, byName.keys()).flatMap((name) => byName.get(name)!);
      if (role === 'consumes') return all;
      const providers = all.filter(isOfProvider);
      // A test's stand-in for a service is not what anybody means.
      const real = providers.filter(({ path }) => !isTestPath(path));
      const served = real.filter(({ contact }) => !isDeclaration(contact));
      return [served, real].find((each) => each.length > 0) ?? providers;
    });
  // A name that only its users write, such as a path without its base URL's prefix, means what they reach.
  const endsMeant = (keys: Keys, type: ContactType): End[] => {
    const named = endsNamed(keys, type);
    if (!named.every(isUser)) return named;
    const reached = named.flatMap(({ contact }) => keys.byConsumer.get(contact) ?? []).map((each) => each.provider);
    return [...new Map(reached.filter(isOfProvider).map((end) => [keyAt(end), end])).values(), ...named];
  };
  const known = await keysOf(call, organisation);
  return [...known.ends.keys()].flatMap((type): Meaning[] => {
    const [first] = endsMeant(known, type);
    if (!first || (provider !== undefined && isUser(first))) return [];
    const bare = { target: targetOfKey(first.contact), type, name: first.contact.name };
    return [
      {
        subject: isUser(first) ? bare : subjectAt(first),
        async find(current) {
          const keys = await keysOf(call, current);
          const ends = endsMeant(keys, type);
          const providers = ends.filter((end) => !isUser(end));
          const loose = ends.filter(
            (end) => isUser(end) && !keys.byConsumer.has(end.contact) && !(providers.length > 0 && isToOtherHost(end)),
          );
          const reason =
            providers.length > 0 || type === 'Endpoint' ? 'the name matches, but no provider does' : undefined;
          return {
            subjects: providers.length > 0 ? providers.map(subjectAt) : [bare],
            consumers: within(current, [
              ...connectionsTo(keys, providers).flatMap(consumersBy),
              ...loose.flatMap((end) => consumersAt(end, bare, !reason, reason)),
            ]),
            notes: [],
            gaps: await gapsFor(
              call,
              current,
              keys,
              ends.map(({ contact }) => contact),
            ),
          };
        },
      },
    ];
  });
}

/** Who uses the endpoints and the requests on topics that these symbols answer, and the topics and tables that they provide. */
export async function consumersOfCodeContacts(
  context: Context,
  organisation: Organisation,
  covers: (id: string) => boolean,
): Promise<Pick<Findings, 'consumers' | 'notes' | 'gaps'>> {
  const { call, repository } = context;
  const { all, learnt } = await contactsOf(context);
  const unmounted = (learnt.Endpoint as HttpSurface | undefined)?.unmounted ?? [];
  const unplaced = listNote(
    'Could not tell for routes that no application is seen to mount',
    unmounted.filter(({ handler, symbol }) => covers(handler ?? symbol)).map(({ name }) => name),
  );
  const provided = all.filter(
    ({ role, type, symbol, handler }) => role === 'provides' && type !== 'ConfigKey' && covers(handler ?? symbol),
  );
  const handled = all.filter(
    ({ role, type, symbol, handler }) => role === 'consumes' && type === 'Topic' && covers(handler ?? symbol),
  );
  if (provided.length + handled.length === 0) return { consumers: [], notes: [], gaps: unplaced };
  const providers = provided.map((contact) => endOf({ repository }, contact));
  const keys = await keysOf(call, organisation);
  const requests = requestsTo(keys, repository.name, handled);
  return {
    consumers: within(organisation, [...connectionsTo(keys, providers).flatMap(consumersBy), ...requests]),
    notes: listNote('It provides', distinct(provided.map(targetOfKey))),
    gaps: [...unplaced, ...(await gapsFor(call, organisation, keys, [...provided, ...handled]))],
  };
}

/** The provided keys whose name is not far from this one, the nearest first. */
export async function keysNear(call: Call, organisation: Organisation, { type, name }: WantedKey): Promise<Subject[]> {
  const { ends } = await keysOf(call, organisation);
  const gist = gistOf(name);
  return [...ends]
    .filter(([each]) => (type ? each === type : each !== 'Endpoint'))
    .flatMap(([, { provides }]) => [...provides])
    .map(([other, [end]]) => ({ distance: gap(gist, gistOf(other)), end: end! }))
    .filter(({ distance }) => distance < Infinity)
    .sort((a, b) => a.distance - b.distance)
    .map(({ end }) => subjectAt(end));
}

/** A provider outside the project still decides whose a call is. */
async function keysOf(call: Call, { members, outsiders }: Organisation): Promise<Keys> {
  const { parties, connections } = await connectionsAmong(call, [...members, ...outsiders]);
  let keys = arranged.get(connections);
  if (!keys) {
    const ends = parties.flatMap(({ member, result }) => result.all.map((contact) => endOf(member, contact)));
    const byType = [...groupBy(ends, ({ contact }) => contact.type)];
    const byName = (all: End[], ofUsers: boolean): Map<string, End[]> =>
      groupBy(
        all.filter((end) => isUser(end) === ofUsers),
        ({ contact }) => contact.name,
      );
    keys = {
      ends: new Map(byType.map(([type, all]) => [type, { provides: byName(all, false), consumes: byName(all, true) }])),
      connections: groupBy(connections, ({ provider }) => keyAt(provider)),
      byConsumer: groupBy(connections, ({ consumer }) => consumer.contact),
      parties,
    };
    arranged.set(connections, keys);
  }
  return keys;
}

/** One contact stands for all of a repository's definitions of a key, so connections are found by the key. */
function connectionsTo({ connections }: Keys, providers: readonly End[]): Connection[] {
  const all = distinct(providers.map(keyAt)).flatMap((key) => connections.get(key) ?? []);
  const declared = new Set(providers.flatMap((end) => (isDeclaration(end.contact) ? keyAt(end) : [])));
  const isAsked = ({ provider }: Connection): boolean => declared.has(keyAt(provider));
  // Code meets every copy of an RPC's declaration, and is listed once.
  const toCopies = all.filter((each) => isAsked(each) && isDeclaration(each.provider.contact));
  return [
    ...all.filter((each) => !isAsked(each) && !each.isToDeclaration),
    ...[...groupBy(toCopies, ({ consumer }) => consumer.contact).values()].map(([first]) => first!),
  ];
}

/** Whoever waits for a subscriber's reply depends on that subscriber. */
function requestsTo({ byConsumer }: Keys, repository: string, handled: readonly Contact[]): Consumer[] {
  const isHandled = (end: End): boolean =>
    end.repository === repository &&
    handled.some(({ name, symbol }) => name === end.contact.name && symbol === end.symbol);
  return [...byConsumer.values()]
    .flat()
    .filter(({ type, provider, consumer }) => type === 'Topic' && isRequest(provider) && isHandled(consumer))
    .flatMap(({ provider, consumer, certain, reason }) => consumersAt(provider, subjectAt(consumer), certain, reason))
    .map((each) => ({ ...each, kind: 'request' }));
}

function isRequest({ contact }: End): boolean {
  return (contact.detail as TopicDetail).request === true;
}

function keyAt({ repository, contact: { type, name } }: End): string {
  return `${repository}\n${type}\n${name}`;
}

function consumersBy({ consumer, provider, certain, reason }: Connection): Consumer[] {
  return consumersAt(consumer, subjectAt(provider), certain, reason);
}

function consumersAt(end: End, uses: Subject, isCertain: boolean, reason: string | undefined): Consumer[] {
  const { repository, symbol: from, path, contact } = end;
  const evidence = isCertain ? contact.evidence : 'heuristic';
  return contact.lines.map((line) => ({
    repository,
    from,
    path,
    line,
    kind: contact.type === 'Endpoint' && !isUser(end) ? 'implementation' : KINDS[contact.type],
    evidence,
    reason,
    uses,
  }));
}

function subjectAt({ repository, path, line, contact }: End): Subject {
  return { target: targetOfKey(contact), type: contact.type, name: contact.name, repository, path, line };
}

function isUser({ contact }: End): boolean {
  return contact.role === 'consumes';
}

function within({ members }: Organisation, consumers: Consumer[]): Consumer[] {
  const names = new Set(members.map(({ repository }) => repository.name));
  return consumers.filter(({ repository }) => names.has(repository));
}

/** A request to a named host that was matched with no route goes to somebody else. */
function isToOtherHost({ contact }: End): boolean {
  return contact.type === 'Endpoint' && (contact.detail as Endpoint).base?.kind === 'host';
}

async function gapsFor(call: Call, organisation: Organisation, keys: Keys, meant: Contact[]): Promise<string[]> {
  const names = new Set(organisation.members.map(({ repository }) => repository.name));
  const parties = keys.parties.filter(({ header }) => names.has(header.name));
  return [
    ...unreadContactNotes(parties, meant),
    ...(await unsearchedNotes(call, parties, meant)),
    ...(await unreadNote(call, organisation)),
  ];
}
