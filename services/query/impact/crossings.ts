import type { TopicDetail } from '../../../contracts/data-contacts.ts';
import type { ExportUse } from '../../../contracts/exports.ts';
import { keyId, pathOfId } from '../../../contracts/graph.ts';
import { shortName } from '../../../contracts/operations/answer.ts';
import type { Crossing, Touched } from '../../../contracts/operations/impact-keys.ts';
import type { Call } from '../../../graph/answers/call.ts';
import { groupBy } from '../../../graph/collections.ts';
import type { Connection, End } from '../../../graph/contacts/kind.ts';
import { does } from '../../../graph/contacts/tables/kind.ts';
import { consumersOfNames } from '../../../graph/organisation/exports.ts';
import type { Organisation } from '../../../graph/organisation/members.ts';
import type { Outreach } from './outreach.ts';
import { type Start, startAt, touchedOf } from './touched.ts';

/** A crossing, and the first step of the impact on its far side. */
export type Entry = Omit<Crossing, 'hop'> & { start: Start };

type Index = Record<'provider' | 'consumer', Map<string, Connection[]>>;

export const USE_VERBS: Record<ExportUse, string> = {
  call: 'calls',
  subclass: 'extends',
  implementation: 'implements',
  override: 'overrides',
  reference: 'references',
  import: 'imports',
};

const indexes = new WeakMap<readonly Connection[], Index>();

/** The code at the other end of each touched key. */
export function entriesThroughKeys(connections: readonly Connection[], { repository, keys }: Outreach): Entry[] {
  const index = indexOf(connections);
  return keys.flatMap((key) => {
    const at = (side: keyof Index, owner = repository): Connection[] => index[side].get(labelOf(owner, key)) ?? [];
    const entry = (connection: Connection, far: End, { certain, reason } = connection): Entry => {
      const other = touchedOf(far.contact);
      const isGuess = key.evidence === 'heuristic';
      return {
        type: key.type,
        name: connection.name,
        from: endAt(repository, key),
        to: endAt(far.repository, other),
        certain: certain && !isGuess,
        reason: isGuess ? 'reached by a match of names' : reason,
        start: startAt(other),
      };
    };

    if (key.role === 'provides') {
      return at('provider')
        .filter(({ provider }) => isAt(provider, key))
        .map((each) => entry(each, each.consumer));
    }
    const own = at('consumer').filter(({ consumer }) => consumer.path === key.path);
    if (key.type === 'Topic') {
      const requests = own.filter(({ provider }) => (provider.contact.detail as TopicDetail).request);
      return requests.map((each) => entry(each, each.provider));
    }
    if (key.type !== 'Table' || key.verb !== 'writes') return [];
    // Within one repository, every writer would reach every reader, and say little.
    return [...new Map(own.map((each) => [each.provider.repository, each])).values()].flatMap((writing) =>
      at('provider', writing.provider.repository)
        .filter(({ consumer }) => consumer.repository !== repository && does(consumer.contact, 'read'))
        .map((reading) => entry(reading, reading.consumer, writing.certain ? reading : writing)),
    );
  });
}

export async function entriesThroughExports(
  call: Call,
  organisation: Organisation,
  { repository, exports, packages }: Outreach,
): Promise<Entry[]> {
  const consumers = await consumersOfNames(call, organisation, exports, packages);
  const lines = new Map(exports.map(({ target, line }) => [target, line]));
  const gone = new Set(exports.flatMap(({ target, isGone }) => (isGone ? target : [])));
  const fileOf = (use: (typeof consumers)[number]): string => `${use.repository}\n${use.path}\n${use.target}`;
  // That a file imports a symbol says nothing more once it is known to use it.
  const using = new Set(consumers.filter(({ kind }) => kind !== 'import').map(fileOf));
  return consumers
    .filter((use) => use.kind !== 'import' || !using.has(fileOf(use)))
    .map(({ target, from, path, line, kind, evidence, reason, ...use }): Entry => {
      const name = shortName(target);
      const type = kind === 'import' ? 'IMPORTS' : kind === 'override' ? 'OVERRIDES' : 'CONSUMES';
      return {
        type: 'Export',
        name,
        from: {
          repository,
          id: target,
          path: pathOfId(target),
          line: lines.get(target)!,
          verb: gone.has(target) ? 'no longer exports' : 'defines',
        },
        to: { repository: use.repository, id: from, path, line, verb: USE_VERBS[kind] },
        certain: evidence !== 'heuristic',
        reason: reason ?? 'imported from its package',
        start: { id: from, line, distance: 1, evidence, type, to: keyId('Export', name) },
      };
    });
}

function endAt(repository: string, { id, handler, path, line, verb }: Touched): Crossing['to'] {
  return { repository, id, ...(handler && { handler }), path, line, verb };
}

/** One contact stands for all definitions of a table. The line of a setting tells which service it is for. */
function isAt(end: End, { type, path, line }: Touched): boolean {
  return type === 'Table' || (end.path === path && (type !== 'ConfigKey' || end.line === line));
}

function indexOf(connections: readonly Connection[]): Index {
  let index = indexes.get(connections);
  if (!index) {
    const by = (side: keyof Index): Map<string, Connection[]> =>
      groupBy(connections, (connection) => {
        const { repository, contact } = connection[side];
        return labelOf(repository, { type: contact.type, name: contact.written ?? contact.name });
      });
    indexes.set(connections, (index = { provider: by('provider'), consumer: by('consumer') }));
  }
  return index;
}

function labelOf(repository: string, { type, name }: Pick<Touched, 'type' | 'name'>): string {
  return `${repository}\n${type}\n${name}`;
}
