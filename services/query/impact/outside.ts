import type { Touched } from '../../../contracts/operations/impact-keys.ts';
import type { OwningTeams } from '../../../contracts/operations/owning-teams.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { groupBy } from '../../../graph/collections.ts';
import { connectionsAmong } from '../../../graph/contacts/connections.ts';
import { unknownKeyNotes } from '../../../graph/contacts/unsearched.ts';
import type { Reach } from '../../../graph/impact.ts';
import { locatedOf } from '../../../graph/organisation/exports.ts';
import { onceChecked, type Organisation, organisationOf } from '../../../graph/organisation/members.ts';
import { type Beyond, followBeyond, ownersBeyond } from './beyond.ts';
import type { Change } from './change.ts';
import { contactsMeant, type NamedKey, unknownKey } from './key-target.ts';
import { exportsAmong, type Outreach } from './outreach.ts';
import { FOLLOWED, type Question } from './profiles.ts';
import { touchedOf } from './touched.ts';
import type { Withdrawn } from './withdrawn.ts';

/** Takes the impact of a change in the context's repository to the rest of the organisation. */
export async function impactOutside(
  context: Context,
  change: Change,
  reached: Reach[],
  keys: Touched[],
  question: Question,
  withdrawn?: Withdrawn,
): Promise<Beyond & { organisation: Organisation; owners: OwningTeams }> {
  const { call, repository } = context;
  const own = locatedOf(context);
  const chosen = await organisationOf(call, { project: question.project, own });
  // The project limits where consumers are looked for, and need not hold the repository that changes.
  const isMember = chosen.members.some((member) => member.repository.id === repository.id);
  const members = isMember ? chosen.members : [...chosen.members, { ...own, generation: context.graph.generation }];
  const removed = change.removed ?? [];
  const known = { [repository.name]: knownOf(change, reached) };

  async function follow(organisation: Organisation): Promise<Beyond> {
    const exports = FOLLOWED[question.profile].includes('Export')
      ? await exportsAmong(context, organisation, { nodes: change.nodes, removed }, reached)
      : { exports: [], packages: [] };
    const named = change.key ? await providersOf(call, repository.name, organisation, change.key) : [];
    if (!named) throw unknownKey(change.key!, await unknownKeyNotes(call, organisation.members, change.key!));
    return followBeyond(call, organisation, [...named, { repository: repository.name, keys, ...exports }], known, {
      ...question,
      withdrawn,
    });
  }
  const { organisation, result } = await onceChecked(call, { ...chosen, members }, follow, ({ crossings }) =>
    crossings.map(({ to }) => to.repository),
  );
  return { ...result, organisation, owners: await ownersBeyond(call, organisation, result, repository.name) };
}

/** The ids that an answer has told already, before any key is followed. */
export function knownOf({ nodes }: Change, reached: readonly Reach[]): string[] {
  return [...nodes.filter(({ type }) => type !== 'File'), ...reached.filter(({ type }) => type !== 'IMPORTS')].map(
    ({ id }) => id,
  );
}

/**
 * Where a named key comes from: the home, else those that it gets the key from, else any. A topic has no owner. Gives
 * nothing when no repository knows the key.
 */
export async function providersOf(
  call: Call,
  home: string,
  { members }: Organisation,
  key: Omit<NamedKey, 'isPreferred'>,
): Promise<Outreach[] | undefined> {
  const { parties, connections } = await connectionsAmong(call, members);
  const all = parties.flatMap(({ header, result }) =>
    contactsMeant(result.all, key).map((contact) => ({ repository: header.name, contact })),
  );
  if (all.length === 0) return undefined;
  const own = new Set(key.contacts.map(({ name }) => name));
  const sources = new Set(
    connections
      .filter(
        ({ consumer, certain }) =>
          certain &&
          consumer.repository === home &&
          own.has(consumer.contact.name) &&
          consumer.contact.type === key.type,
      )
      .map(({ provider }) => provider.repository),
  );
  const counts = (name: string): boolean =>
    name === home ||
    key.type === 'Topic' ||
    key.contacts.length === 0 ||
    (key.type !== 'ConfigKey' && sources.has(name));
  const provided = all.filter(({ contact }) => contact.role === 'provides');
  // A name that only its users write, such as a path without its base URL's prefix, means what they reach.
  const users = new Set(provided.length === 0 ? all.map(({ contact }) => contact) : []);
  const reached = connections
    .filter(({ consumer, certain }) => certain && users.has(consumer.contact))
    .map(({ provider }) => [provider.contact, provider] as const);
  const providers = [...provided, ...new Map(reached).values()].filter(({ repository: name }) => counts(name));
  return [...groupBy(providers, (provider) => provider.repository)].map(([name, group]) => ({
    repository: name,
    keys: group.map(({ contact }) => touchedOf(contact)),
    exports: [],
    packages: [],
  }));
}
