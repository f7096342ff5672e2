import { pathOfId } from '../../contracts/graph.ts';
import { counted } from '../../contracts/operations/answer.ts';
import type { Fact } from '../../contracts/operations/fusion/report.ts';
import { type Spot, spotLabel } from '../../contracts/operations/fusion/shapes.ts';
import { knotsIn } from '../analysis/cycles.ts';
import type { Call } from '../answers/call.ts';
import { compareText, distinct, groupBy } from '../collections.ts';
import type { Connection, End } from '../contacts/kind.ts';
import { does } from '../contacts/tables/kind.ts';
import { declarationsOf } from '../organisation/declarations.ts';
import { demandFor } from '../organisation/demand.ts';
import { packagesOf, type Publishers } from '../organisation/publishers.ts';
import { detailsOf, factOf, listed, servicesOf } from './facts.ts';
import type { Service, Services } from './services.ts';

/** One line of one service that depends on another. */
export interface Link {
  kind: 'endpoint' | 'topic' | 'table' | 'package';
  from: Service;
  /** Absent when it lies in a repository that was not chosen. */
  service?: Service;
  name: string;
  place: Spot;
  to: Spot;
  doubt?: string;
  writes?: boolean;
}

type Inner = Link & { service: Service };

/** Where a migration tool notes what it has run. Each database has its own. */
const LEDGER = /(?:^|_)migrations?(?:_lock|s?history)?$|^(?:alembic_version|flyway_schema|databasechangelog)/;
/** A config key that two services read does not make one depend on the other. */
const KINDS: Partial<Record<Connection['type'], Link['kind']>> = {
  Endpoint: 'endpoint',
  Topic: 'topic',
  Table: 'table',
};
const WORDS: Record<Link['kind'], [verb: string, bare: string, noun: string]> = {
  endpoint: ['calls', 'call', 'endpoint'],
  topic: ['subscribes to', 'subscribe to', 'topic'],
  table: ['uses', 'use', 'table'],
  package: ['imports', 'import', 'name'],
};

export function contactLinks(services: Services, connections: readonly Connection[]): Link[] {
  return connections.flatMap(({ type, name, consumer, provider, certain, reason, isToDeclaration }): Link[] => {
    const [kind, from, service] = [KINDS[type], services.of(consumer), services.of(provider)];
    if (!kind || !from || isToDeclaration || from === service) return [];
    // A declaration stands in for a server that is not seen, and no request goes there.
    if (provider.path.endsWith('.proto') || (!service && services.holds(provider.repository))) return [];
    // A dump, a seed or a script works for the services beside it.
    const isChore = from.isLoose && from.repository === provider.repository;
    if (kind === 'table' && (isChore || LEDGER.test(name))) return [];
    const doubt = certain ? undefined : reason;
    const writes = does(consumer.contact, 'write');
    return [{ kind, from, service, name, place: spotOf(consumer), to: spotOf(provider), doubt, writes }];
  });
}

export async function packageLinks(call: Call, services: Services, publishers: Publishers): Promise<Link[]> {
  const demand = await demandFor(
    call,
    publishers,
    publishers.parties.flatMap(({ result }) => packagesOf(result)),
  );
  // What is done with an export, such as calling a method of its result, is no further name.
  const exportOf = (key: string): string => key.replace(/(?<=#[^.(]*)[.(].*/, '');
  const declared = groupBy(
    await declarationsOf(call, publishers, distinct([...demand.byName.keys()].map(exportOf))),
    ({ name }) => name,
  );
  return [...demand.byName].flatMap(([key, arrivals]) =>
    publishers.of(key).flatMap(({ party, publication }) => {
      const { name: repository, identity } = party.member.repository;
      const service = services.at(repository, publication.path);
      if (!service && services.holds(repository)) return [];
      const name = exportOf(key)
        .replace(/^\w+:|#$/g, '')
        .replace('#', '.');
      const node = declared.get(exportOf(key))?.find(({ member }) => member.repository.name === repository)?.node;
      const { id = publication.path, path = publication.path, start = 1 } = node ?? {};
      const to = { repository, id, path, line: start };
      const doubt = publishers.doubtAbout(key, identity, publication);
      // A use that another package only passes on is a link to that package.
      const direct = arrivals.filter(({ repository: user, through }) => user !== repository && through.length === 0);
      return direct.flatMap(({ repository: user, uses }) =>
        uses.flatMap((use): Link[] => {
          const place = { repository: user, id: use.from, path: pathOfId(use.from), line: use.line };
          const from = services.at(user, place.path);
          return from ? [{ kind: 'package', from, service, name, place, to, doubt }] : [];
        }),
      );
    }),
  );
}

export function factsOfLinks(all: readonly Link[]): Fact[] {
  const links = all.filter((link): link is Inner => link.service !== undefined);
  const certain = links.filter(({ doubt }) => !doubt);
  return [...integrationsOf(certain), ...guessesOf(links), ...sharedWritesOf(certain), ...cyclesOf(certain)];
}

export function spotOf({ repository, symbol, path, line }: End): Spot {
  return { repository, id: symbol, path, line };
}

function integrationsOf(links: readonly Inner[]): Fact[] {
  return [...groupBy(links, pairOf).values()].map((own) => {
    const { kind, from, service } = own[0]!;
    const [verb, , noun] = WORDS[kind];
    // Of a package's many names, the most used tell the most.
    const details = detailsOf(own).sort((a, b) => (kind === 'package' ? b.places.length - a.places.length : 0));
    const title = `${from.name} ${verb} ${counted(details.length, noun)} of ${service.name}`;
    return factOf(kind, [from, service], { title }, details);
  });
}

/** One call that may go to four services is one guess, and not four. */
function guessesOf(links: readonly Inner[]): Fact[] {
  const guesses = [...groupBy(links, ({ kind, place }) => `${kind} ${spotLabel(place)}`).values()].filter((own) =>
    own.every(({ doubt }) => doubt),
  );
  const keyOf = (own: Inner[]): string => JSON.stringify([own[0]!.kind, own[0]!.from, servicesOf(own)]);
  return [...groupBy(guesses, keyOf).values()].map((groups) => {
    const own = groups.flat();
    const { kind, from } = own[0]!;
    const [, verb, noun] = WORDS[kind];
    const [details, targets] = [detailsOf(own), servicesOf(own)];
    const title = `${from.name} may ${verb} ${counted(details.length, noun)} of ${listed(targets, 'or')}`;
    const doubt = distinct(own.map((link) => link.doubt))
      .sort()
      .slice(0, 2)
      .join('; ');
    return factOf(kind, [from, ...targets], { title, doubt }, details);
  });
}

function sharedWritesOf(links: readonly Inner[]): Fact[] {
  const writes = links.filter((link) => link.writes && link.service.id !== link.from.repository);
  return [...groupBy(writes, pairOf).values()].map((own) => {
    const { from, service } = own[0]!;
    const details = detailsOf(own);
    const title = `${from.name} writes to ${counted(details.length, 'table')} that ${service.name} defines`;
    return factOf('shared_write', [from, service], { title }, details);
  });
}

/** Events are how services avoid waiting for each other, so a topic closes no cycle. */
function cyclesOf(links: readonly Inner[]): Fact[] {
  const arcs = [...groupBy(links, pairOf)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, own]) => ({ from: own[0]!.from.id, to: own[0]!.service.id, link: own[0]!, detail: detailsOf(own)[0]! }))
    .filter(({ link }) => link.kind !== 'topic' && !(link.kind === 'table' && link.service.isLoose));
  return knotsIn(arcs).map((knot) => {
    const services = servicesOf(knot.map(({ link }) => link));
    const details = knot.map(({ link: { from, kind, service }, detail }) => ({
      ...detail,
      name: `${from.name} ${WORDS[kind][0]} ${detail.name} of ${service.name}`,
    }));
    return factOf('cycle', services, { title: `${listed(services)} depend on each other in a cycle` }, details);
  });
}

function pairOf({ kind, from, service }: Inner): string {
  return `${from.id}\n${service.id}\n${kind}`;
}
