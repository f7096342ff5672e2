import { organisationId } from '../../contracts/operations/organisation/span.ts';
import { listNote } from '../answers/views.ts';
import { distinct } from '../collections.ts';
import { isTestPath } from '../search/path-roles.ts';
import type { Network } from './connections.ts';
import type { Contact } from './contacts.ts';
import type { HttpSurface } from './endpoints/model.ts';
import { isRpc } from './rpcs/model.ts';
import type { Topic, TopicsLearnt } from './topics/kind.ts';

/** Notes on the code that may use one of these keys without being seen to. */
export function unreadContactNotes(parties: Network['parties'], keys: readonly Contact[]): string[] {
  if (keys.length === 0) return [];
  const hasEndpoint = keys.some((key) => key.type === 'Endpoint' && !isRpc(key));
  const brokers = new Set(keys.filter(({ type }) => type === 'Topic').map(brokerOf));
  const mayListen = (contact: Contact<Topic>): boolean =>
    !isTestPath(contact.path) && (contact.detail!.isOnAnyBroker ? brokers.size > 0 : brokers.has(brokerOf(contact)));
  const places = (among: (http?: HttpSurface, topics?: TopicsLearnt) => string[] | undefined): string[] =>
    distinct(
      parties.flatMap(({ header, result: { learnt } }) =>
        (among(learnt.Endpoint as HttpSurface, learnt.Topic as TopicsLearnt) ?? []).map((place) =>
          organisationId(header.name, place),
        ),
      ),
    );
  const unreadTopics = (role: Contact['role']): string[] =>
    places((_, topics) => topics?.unread.filter((each) => each.role === role && mayListen(each)).map(placeOf));
  return [
    ...listNote(
      'Could not tell for requests whose URL is unknown',
      hasEndpoint ? places((http) => http?.unreadCalls.map(placeOf)) : [],
    ),
    ...listNote('Could not tell for subscriptions whose topic is unknown', unreadTopics('consumes')),
    ...listNote('Could not tell for requests whose topic is unknown', unreadTopics('provides')),
    ...listNote(
      'Could not tell for files whose routes, requests, topics and queries could not be read',
      places((http) => http?.unreadFiles),
    ),
  ];
}

function brokerOf({ detail }: Contact): string {
  return (detail as Topic).channel.split('-')[0]!;
}

function placeOf({ path, lines }: Contact): string {
  return `${path}:${lines[0]}`;
}
