import {
  type Channel,
  PACKAGE_CONSTANT,
  TOPIC_GAP,
  type TopicDetail,
  topicOfKeyName,
} from '../../../contracts/data-contacts.ts';
import { groupBy } from '../../collections.ts';
import type { Contact } from '../contacts.ts';
import { type Connection, type ContactKind, type End, endOf, mayMeet } from '../kind.ts';
import { isLiteral, type Match, matchTopic } from './patterns.ts';

/** The channel comes from the key's name, so it is there at every access level. */
export type Topic = TopicDetail & { channel: Channel };
type TopicEnd = End<Topic>;
/** The declared type of each AMQP exchange. */
type Exchanges = Map<string, string>;

export interface TopicsLearnt {
  exchanges: Exchanges;
  /** The subscriptions and requests whose name could not be told. */
  unread: Contact<Topic>[];
}

const BROKERS: Record<Channel, string> = {
  nats: 'NATS subject',
  kafka: 'Kafka topic',
  'amqp-queue': 'AMQP queue',
  'amqp-route': 'AMQP exchange',
  'amqp-exchange': 'AMQP exchange',
};

export const topics: ContactKind<Topic, TopicsLearnt> = {
  type: 'Topic',

  async compose(written) {
    const contacts = written.map((contact) => {
      const { channel, name } = topicOfKeyName(contact.name);
      return { ...contact, name, detail: { ...contact.detail, channel } };
    });
    const declared = groupBy(contacts, ({ detail }) => detail.channel === 'amqp-exchange');
    const unread = groupBy(declared.get(false) ?? [], ({ name }) => name === TOPIC_GAP);
    return {
      contacts: unread.get(false) ?? [],
      learnt: {
        exchanges: new Map(declared.get(true)?.map(({ name }) => splitRoute(name))),
        unread: unread.get(true) ?? [],
      },
    };
  },

  connect(parties) {
    const exchanges = new Map(parties.flatMap(({ learnt }) => [...(learnt?.exchanges ?? [])]));
    const ends = parties.flatMap((party) =>
      party.contacts.filter(({ name }) => name.search(PACKAGE_CONSTANT) < 0).map((contact) => endOf(party, contact)),
    );
    const byChannel = groupBy(ends, ({ contact }) => contact.detail!.channel);
    byChannel.get('kafka')?.push(...ends.filter(isOnAnyBroker));
    const queueReaders = byName(byChannel.get('amqp-queue') ?? [], 'consumes');
    return [...byChannel].flatMap(([channel, all]) =>
      matchesIn(channel, all, exchanges)
        .flatMap(({ provider, consumer, match }) => {
          const direct = connection(channel, provider, consumer, match);
          return channel === 'amqp-route' ? throughQueues(direct, queueReaders) : direct;
        })
        // Two ends that may be on any broker have met under NATS already.
        .filter(({ provider, consumer }) => channel !== 'kafka' || ![provider, consumer].every(isOnAnyBroker))
        .filter(({ provider, consumer }) => mayMeet(provider, consumer)),
    );
  },
};

function matchesIn(
  channel: Channel,
  ends: TopicEnd[],
  exchanges: Exchanges,
): { provider: TopicEnd; consumer: TopicEnd; match: Match }[] {
  const subscribers = byName(ends, 'consumes');
  const everyName = [...subscribers.keys()];
  // Most patterns start with a plain word, which spares trying each on every name.
  const patterns = groupBy(
    everyName.filter((name) => !isLiteral(name)),
    plainFirstWord,
  );
  const byExchange = groupBy(everyName, (name) => splitRoute(name)[0]);
  const candidatesFor = (name: string): string[] => {
    if (channel === 'amqp-route') return byExchange.get(splitRoute(name)[0]) ?? [];
    if (!isLiteral(name)) return everyName;
    return [name, ...(patterns.get(plainFirstWord(name)) ?? []), ...(patterns.get(undefined) ?? [])];
  };
  return [...byName(ends, 'provides')].flatMap(([name, providers]) =>
    candidatesFor(name).flatMap((pattern) => {
      const match =
        channel === 'amqp-route' ? matchRoute(pattern, name, exchanges) : matchTopic(channel, pattern, name);
      const consumers = (match && subscribers.get(pattern)) || [];
      return consumers.flatMap((consumer) => providers.map((provider) => ({ provider, consumer, match })));
    }),
  );
}

function isOnAnyBroker({ contact }: TopicEnd): boolean {
  return contact.detail!.isOnAnyBroker === true;
}

function plainFirstWord(name: string): string | undefined {
  const word = name.split('.', 1)[0]!;
  return isLiteral(word) ? word : undefined;
}

function matchRoute(binding: string, route: string, exchanges: Exchanges): Match {
  const [exchange, key] = splitRoute(route);
  const pattern = splitRoute(binding)[1];
  const type = exchanges.get(exchange);
  if (exchange.includes(TOPIC_GAP)) return matchTopic('amqp-route', pattern, key) && 'possible';
  if (type === 'fanout') return 'certain';
  if (type === 'headers') return 'possible';
  // The exchange alone is some evidence, unlike a gap in a subject.
  if (key === TOPIC_GAP || pattern === TOPIC_GAP) return pattern === '#' ? 'certain' : 'possible';
  if (type === 'direct' && /[*#]/.test(pattern)) return pattern === key ? 'certain' : undefined;
  return matchTopic('amqp-route', pattern, key);
}

function connection(channel: Channel, provider: TopicEnd, consumer: TopicEnd, match: Match): Connection<Topic> {
  const [name, pattern] = [provider.contact.name, consumer.contact.name];
  const reason = name === pattern ? `same ${BROKERS[channel]}` : `${BROKERS[channel]} subscribed as ${pattern}`;
  const doubt =
    match !== 'certain'
      ? 'known only in part'
      : [provider, consumer].some(isOnAnyBroker) &&
        `the ${isOnAnyBroker(consumer) ? 'subscriber' : 'publisher'}'s broker could not be told`;
  return {
    type: 'Topic',
    name,
    provider,
    consumer,
    certain: !doubt,
    reason: doubt ? `${reason}, but ${doubt}` : reason,
  };
}

/** A binding stands for the readers of its queue, and is the consumer itself only when none is known. */
function throughQueues(bound: Connection<Topic>, queueReaders: Map<string, TopicEnd[]>): Connection<Topic>[] {
  const { repository, path, line, contact } = bound.consumer;
  const { queue = '' } = contact.detail!;
  const connections = (queueReaders.get(queue) ?? []).map((consumer) => ({
    ...bound,
    consumer,
    certain: bound.certain && isLiteral(queue),
    reason: `${bound.reason}; queue ${queue} is bound at ${repository} ${path}:${line}`,
  }));
  return connections.length > 0 ? connections : [bound];
}

function byName(ends: TopicEnd[], role: 'provides' | 'consumes'): Map<string, TopicEnd[]> {
  return groupBy(
    ends.filter(({ contact }) => contact.role === role),
    ({ contact }) => contact.name,
  );
}

function splitRoute(route: string): [exchange: string, key: string] {
  const slash = route.indexOf('/');
  return [route.slice(0, slash), route.slice(slash + 1)];
}
