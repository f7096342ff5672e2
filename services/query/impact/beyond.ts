import type { KeyType } from '../../../contracts/graph.ts';
import { counted } from '../../../contracts/operations/answer.ts';
import type { Downstream } from '../../../contracts/operations/get-impact.ts';
import type { Chain, Crossing } from '../../../contracts/operations/impact-keys.ts';
import type { OwningTeams } from '../../../contracts/operations/owning-teams.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { listNote } from '../../../graph/answers/views.ts';
import { compareText, distinct, groupBy } from '../../../graph/collections.ts';
import { connectionsAmong } from '../../../graph/contacts/connections.ts';
import { unreadContactNotes } from '../../../graph/contacts/unread.ts';
import { unsearchedNotes } from '../../../graph/contacts/unsearched.ts';
import { type Reach, spreadOf } from '../../../graph/impact.ts';
import { inEach, type Organisation } from '../../../graph/organisation/members.ts';
import { owningTeamsOf } from '../../../graph/ownership/across.ts';
import { affectedOf } from './affected.ts';
import { chainsFrom } from './chains.ts';
import { entriesThroughExports, entriesThroughKeys, type Entry } from './crossings.ts';
import { exportsAmong, type Outreach } from './outreach.ts';
import { FOLLOWED, type Question } from './profiles.ts';
import { atHandlers, touchedBy } from './touched.ts';
import type { Withdrawn } from './withdrawn.ts';

/** How many keys one impact may pass through in a row. */
const MOST_HOPS = 3;
/** At each hop, the impact is followed on inside this many repositories. */
const MOST_ENTERED = 25;

export interface Beyond {
  crossings: Crossing[];
  downstream: Downstream[];
  chains: Chain[];
  notes: string[];
}

/**
 * Follows an impact from the edge of some repositories to the code that consumes those keys, and on from there. It
 * reads nothing of where the impact began. `known` are the ids, by repository, that need no telling.
 */
export async function followBeyond(
  call: Call,
  organisation: Organisation,
  origins: Outreach[],
  known: Record<string, string[]>,
  { depth, profile, withdrawn }: Question & { withdrawn?: Withdrawn },
  /** A repository whose graph is out of date, so that crossings into it are told but not followed. */
  superseded?: string,
): Promise<Beyond> {
  const types: readonly KeyType[] = FOLLOWED[profile];
  const network = types.some((type) => type !== 'Export')
    ? await connectionsAmong(call, organisation.members)
    : { parties: [], connections: [] };
  const { parties, connections } = withdrawn?.restore(network) ?? network;
  const seen = new Set(Object.entries(known).flatMap(([repository, ids]) => ids.map((id) => placeOf(repository, id))));
  const beyond: Beyond = { crossings: [], downstream: [], chains: [], notes: [] };
  const unentered: string[] = [];
  let cut = 0;

  for (let hop = 1, edges = origins; edges.length > 0; hop++) {
    const found = await Promise.all(
      edges.map(async (edge) => [
        ...entriesThroughKeys(connections, { ...edge, keys: edge.keys.filter(({ type }) => types.includes(type)) }),
        ...(await entriesThroughExports(call, organisation, edge)),
      ]),
    );
    const entries = distinctEntries(
      found.flat().filter(({ to }) => !seen.has(placeOf(to.repository, to.handler ?? to.id))),
    );
    if (hop > MOST_HOPS) {
      if (entries.length > 0)
        beyond.notes.push(
          `Not followed past ${MOST_HOPS} keys in a row: ${counted(entries.length, 'further consumer')}.`,
        );
      break;
    }
    for (const { start: _, ...crossing } of entries) beyond.crossings.push({ ...crossing, hop });
    if (profile === 'config_only' || profile === 'sql_only') break;

    const certain = entries.filter((entry) => entry.certain);
    for (const { to } of certain) seen.add(placeOf(to.repository, to.handler ?? to.id));
    const byRepository = groupBy(certain, ({ to }) => to.repository);
    const members = organisation.members.filter(
      ({ repository: { name } }) => byRepository.has(name) && name !== superseded,
    );
    unentered.push(...members.slice(MOST_ENTERED).map(({ repository }) => repository.name));
    const startsIn = ({ graph, repository }: Context): Promise<Reach[]> =>
      atHandlers(
        graph,
        byRepository.get(repository.name)!.map(({ start }) => start),
      );
    if (profile === 'config_to_sql') {
      const all = await inEach(call, members.slice(0, MOST_ENTERED), async (context) =>
        chainsFrom(context, await startsIn(context), depth),
      );
      beyond.chains = all.flatMap(({ result }) => result);
      break;
    }

    const inside = await inEach(call, members.slice(0, MOST_ENTERED), async (context) => {
      const repository = context.repository.name;
      const spread = await spreadOf(context.graph, [], await startsIn(context), depth);
      const keys = (await touchedBy(context, { nodes: [] }, spread.reached)).filter(({ role }) => role === 'provides');
      const exports = await exportsAmong(context, organisation, { nodes: [], removed: [] }, spread.reached);
      return { spread, edge: { repository, keys, ...exports } };
    });
    for (const { result } of inside) {
      const { repository } = result.edge;
      cut += result.spread.cut;
      for (const reach of result.spread.reached) {
        if (seen.has(placeOf(repository, reach.id))) continue;
        seen.add(placeOf(repository, reach.id));
        beyond.downstream.push({ ...affectedOf(reach), repository });
      }
    }
    edges = inside.map(({ result }) => result.edge);
  }
  beyond.notes.push(
    ...listNote(`Only ${MOST_ENTERED} repositories are followed at a time, which left out`, distinct(unentered)),
  );
  const provided = origins.flatMap(({ repository, keys }) => {
    const labels = new Set(
      keys.flatMap(({ role, type, name }) => (role === 'provides' && types.includes(type) ? `${type} ${name}` : [])),
    );
    const contacts = parties.find(({ header }) => header.name === repository)?.result.all ?? [];
    return contacts.filter(({ type, name, written }) => labels.has(`${type} ${written ?? name}`));
  });
  beyond.notes.push(...unreadContactNotes(parties, provided), ...(await unsearchedNotes(call, parties, provided)));
  if (cut > 0) beyond.notes.push(`Behind the keys, the users of ${counted(cut, 'symbol')} were left out.`);
  return beyond;
}

/** Who owns the code that an impact certainly reaches outside the repository where it began. */
export function ownersBeyond(
  call: Call,
  { members }: Organisation,
  { crossings, downstream }: Beyond,
  origin: string,
): Promise<OwningTeams> {
  const places = [...crossings.flatMap(({ certain, to }) => (certain ? to : [])), ...downstream];
  return owningTeamsOf(
    call,
    members,
    places.filter(({ repository }) => repository !== origin),
  );
}

/** One for each far symbol and key: the certain before the heuristic, and then the nearest to the change. */
function distinctEntries(entries: Entry[]): Entry[] {
  const groups = groupBy(
    entries,
    ({ type, name, to }) => `${placeOf(to.repository, to.handler ?? to.id)}\n${type}\n${name}`,
  );
  return [...groups.values()]
    .map((group) => group.find(({ certain }) => certain) ?? group[0]!)
    .sort(
      ({ to: a }, { to: b }) =>
        compareText(a.repository, b.repository) || compareText(a.path, b.path) || a.line - b.line,
    );
}

function placeOf(repository: string, id: string): string {
  return `${repository}\n${id}`;
}
