import type { Consumer, Subject } from '../../../../contracts/operations/organisation/find-consumers.ts';
import type { Call } from '../../../../graph/answers/call.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { listNote } from '../../../../graph/answers/views.ts';
import { distinct, groupBy } from '../../../../graph/collections.ts';
import { connectionsAmong, type Network } from '../../../../graph/contacts/connections.ts';
import { type Contact, contactsOf, type ContactType } from '../../../../graph/contacts/contacts.ts';
import { type Connection, type End, endOf } from '../../../../graph/contacts/kind.ts';
import type { Organisation } from '../../../../graph/organisation/members.ts';
import { unreadNote } from '../unread.ts';
import type { Findings, Meaning } from './findings.ts';
import { namesMeant, targetOfKey, type WantedKey } from './key-names.ts';

const KINDS: Record<ContactType, Consumer['kind']> = {
  Endpoint: 'request',
  Topic: 'subscription',
  Table: 'query',
  ConfigKey: 'setting',
};

/** A network, arranged for questions about one key. */
interface Keys {
  ends: Map<ContactType, Map<string, End[]>>;
  connections: Map<string, Connection[]>;
  connected: Set<Contact>;
}

const arranged = new WeakMap<Network['connections'], Keys>();

/** One for each type of key that has this name. `provider` keeps only what that repository provides. */
export async function keyMeanings(
  call: Call,
  organisation: Organisation,
  wanted: WantedKey,
  provider: string | undefined,
): Promise<Meaning[]> {
  const endsMeant = (keys: Keys, type: ContactType): End[] => {
    const byName = keys.ends.get(type) ?? new Map<string, End[]>();
    const all = namesMeant(wanted, type, byName.keys()).flatMap((name) => byName.get(name)!);
    return all.filter(
      ({ contact, repository }) => contact.role === 'consumes' || (provider ?? repository) === repository,
    );
  };
  const known = await keysOf(call, organisation);
  return [...known.ends.keys()].flatMap((type): Meaning[] => {
    const [first] = endsMeant(known, type).sort((a, b) => Number(isUser(a)) - Number(isUser(b)));
    if (!first || (provider !== undefined && isUser(first))) return [];
    const bare = { target: targetOfKey(first.contact), type, name: first.contact.name };
    return [
      {
        subject: isUser(first) ? bare : subjectAt(first),
        async find(current) {
          const keys = await keysOf(call, current);
          const ends = endsMeant(keys, type);
          const providers = ends.filter((end) => !isUser(end));
          const loose = ends.filter((end) => isUser(end) && !keys.connected.has(end.contact));
          const reason =
            providers.length > 0 || type === 'Endpoint' ? 'the name matches, but no provider does' : undefined;
          return {
            subjects: providers.length > 0 ? providers.map(subjectAt) : [bare],
            consumers: within(current, [
              ...connectionsTo(keys, providers).flatMap(consumersBy),
              ...loose.flatMap((end) => consumersAt(end, bare, !reason, reason)),
            ]),
            notes: [],
            gaps: await unreadNote(call, current),
          };
        },
      },
    ];
  });
}

/** Who uses the endpoints that these symbols answer, and the topics and tables that they provide. */
export async function consumersOfCodeContacts(
  context: Context,
  organisation: Organisation,
  covers: (id: string) => boolean,
): Promise<Pick<Findings, 'consumers' | 'notes' | 'gaps'>> {
  const { call, repository } = context;
  const provided = (await contactsOf(context)).all.filter(
    ({ role, type, symbol, handler }) => role === 'provides' && type !== 'ConfigKey' && covers(handler ?? symbol),
  );
  if (provided.length === 0) return { consumers: [], notes: [], gaps: [] };
  const providers = provided.map((contact) => endOf({ repository }, contact));
  const connections = connectionsTo(await keysOf(call, organisation), providers);
  return {
    consumers: within(organisation, connections.flatMap(consumersBy)),
    notes: listNote('It provides', distinct(provided.map(targetOfKey))),
    gaps: await unreadNote(call, organisation),
  };
}

/** Keys whose name is not far from this one. */
export async function keysNear(
  call: Call,
  organisation: Organisation,
  { type, name }: WantedKey,
  gapOf: (name: string, other: string) => number,
): Promise<Subject[]> {
  const { ends } = await keysOf(call, organisation);
  return [...ends]
    .filter(([each]) => (type ? each === type : each !== 'Endpoint'))
    .flatMap(([, byName]) => [...byName])
    .map(([other, all]) => ({ gap: gapOf(name, other), end: all.find((end) => !isUser(end)) }))
    .filter(({ gap, end }) => gap < Infinity && end)
    .sort((a, b) => a.gap - b.gap)
    .map(({ end }) => subjectAt(end!));
}

/** A provider outside the project still decides whose a call is. */
async function keysOf(call: Call, { members, outsiders }: Organisation): Promise<Keys> {
  const { parties, connections } = await connectionsAmong(call, [...members, ...outsiders]);
  let keys = arranged.get(connections);
  if (!keys) {
    const ends = parties.flatMap(({ member, result }) => result.all.map((contact) => endOf(member, contact)));
    const byType = [...groupBy(ends, ({ contact }) => contact.type)];
    keys = {
      ends: new Map(byType.map(([type, all]) => [type, groupBy(all, ({ contact }) => contact.name)])),
      connections: groupBy(connections, ({ provider }) => keyAt(provider)),
      connected: new Set(connections.map(({ consumer }) => consumer.contact)),
    };
    arranged.set(connections, keys);
  }
  return keys;
}

/** One contact stands for all of a repository's definitions of a key, so connections are found by the key. */
function connectionsTo({ connections }: Keys, providers: readonly End[]): Connection[] {
  return distinct(providers.map(keyAt)).flatMap((key) => connections.get(key) ?? []);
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
    kind: KINDS[contact.type],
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
