import { ANY_METHOD, GAP, UNKNOWN_METHOD, joinPaths } from '../../../contracts/endpoints.ts';
import { compareText, distinct, groupBy } from '../../collections.ts';
import { endOf, type Connection, type End, type Party } from '../kind.ts';
import { splitUrl } from './calls.ts';
import type { Endpoint, HttpSurface } from './model.ts';
import { fit, isLiteral, segmentsOf, type Fit } from './paths.ts';
import { routeTable, type RouteTable } from './route-table.ts';
import { Directory, type Host, type Ties } from './ties.ts';

/** A path that more services than these answer says nothing about an untied call. */
const MOST_GUESSES = 8;

interface Route {
  end: End<Endpoint>;
  detail: Endpoint;
  segments: string[];
  host: Host;
}

type Match = Fit & { route: Route };

/** Matches each call with the most specific route of the service that it is tied to, or else with likely ones. */
export function connectEndpoints(parties: Party<Endpoint, HttpSurface>[]): Connection<Endpoint>[] {
  const routes = parties.flatMap((party) => {
    const hosts = new Map(
      party.learnt?.services.map((service) => [service.folder, { repository: party.repository.name, service }]),
    );
    return party.contacts.flatMap((contact): Route[] => {
      const detail = contact.detail!;
      const host = contact.role === 'provides' && !detail.isInTest && !detail.rpc && hosts.get(detail.service!);
      return host ? [{ end: endOf(party, contact), detail, segments: segmentsOf(detail.path), host }] : [];
    });
  });
  const byHost = groupBy(routes, ({ host }) => host);
  const byLastLiteral = groupBy(routes, ({ segments }) => segments.findLast(isLiteral));
  const directory = new Directory([...byHost.keys()]);
  const tables = new Map([...byHost].map(([host, own]) => [host, routeTable(own)]));

  return parties.flatMap((party) => {
    const tiesByBase = new Map<string | undefined, Ties>();
    return party.contacts.flatMap((contact) => {
      if (contact.role !== 'consumes' || contact.detail!.rpc) return [];
      const call = contact.detail!;
      const consumer = endOf(party, contact);
      const baseKey = JSON.stringify(call.base);
      if (!tiesByBase.has(baseKey)) tiesByBase.set(baseKey, directory.tiesOf(call.base, consumer.repository));
      const ties = tiesByBase.get(baseKey)!;
      // A test meets the code of its own repository, and no other.
      const mayMeet = (host: Host): boolean => !call.isInTest || host.repository === consumer.repository;
      const tied = tiedConnections(
        consumer,
        { ...ties, hosts: ties.hosts.filter(({ host }) => mayMeet(host)) },
        tables,
      );
      if (tied.length || ties.doubt === undefined) return tied;
      const candidates = distinct(pathsOf(call).flat().filter(isLiteral)).flatMap(
        (segment) => byLastLiteral.get(segment) ?? [],
      );
      const guesses = [
        ...groupBy(
          candidates.filter(({ host }) => mayMeet(host)),
          ({ host }) => host,
        ).values(),
      ]
        .map((own) => bestMatches(call, own, pathsOf(call)))
        .filter((matches) => matches.length);
      const near =
        guesses.length > MOST_GUESSES
          ? guesses.filter(([first]) => first!.route.host.repository === consumer.repository)
          : guesses;
      return near.flat().map(({ route }) => connection(consumer, route, false, `the path matches, but ${ties.doubt}`));
    });
  });
}

function tiedConnections(
  consumer: End<Endpoint>,
  ties: Ties,
  tables: Map<Host, RouteTable<Route>>,
): Connection<Endpoint>[] {
  const call = consumer.contact.detail!;
  const paths = pathsOf(call);
  const found = ties.hosts.flatMap((tie) => {
    const routesFor = tables.get(tie.host)!;
    const among = (tried: string[][]): Match[] => bestMatches(call, routesFor(tried), tried);
    let matches = among(paths);
    // The value of a config key may end in a prefix that the code does not show.
    if (!matches.length && call.base?.kind === 'config' && paths[0]!.some(isLiteral))
      matches = among(paths.map((path) => [GAP, ...path]));
    return matches.length ? [{ ...tie, matches }] : [];
  });
  const own = call.base ? [] : found.filter(({ host }) => host.service.folder === call.service);
  const chosen = own.length ? own : found;
  const rivals = call.base ? ties.hosts.length : chosen.length;
  return chosen.flatMap(({ reason, matches }) =>
    matches.map(({ route, hasGap }) => {
      const doubt = [
        rivals > 1 && 'so it does for another service',
        ties.isLoose && 'the host may be a third party',
        hasGap && 'a part of the path could not be told',
        !route.segments.some(isLiteral) && route.detail.path.includes('{*') && 'the route takes any path',
        distinct(matches.map((each) => each.route.detail.app)).length > 1 &&
          'the service has several applications with this route',
        call.method === UNKNOWN_METHOD && 'the method could not be told',
        route.detail.isOnlyDeclared &&
          route.host.repository === consumer.repository &&
          'the OpenAPI file may describe another service',
      ].find(Boolean);
      return connection(consumer, route, !doubt, doubt ? `${reason}, but ${doubt}` : reason);
    }),
  );
}

/** A call's path, after each path that its base is known to end in. */
function pathsOf({ base, path }: Endpoint): string[][] {
  const prefixes = base?.kind === 'config' ? base.urls.map((url) => splitUrl(url).path.replaceAll('{}', GAP)) : [];
  return distinct(prefixes.length ? prefixes : ['']).map((prefix) => segmentsOf(joinPaths(prefix, path)));
}

function bestMatches(call: Endpoint, routes: readonly Route[], paths: readonly string[][]): Match[] {
  const matches = routes.flatMap((route) => {
    const method = methodRank(route.detail.method, call.method);
    const found = method && paths.map((path) => fit(route.segments, path)).find(Boolean);
    if (!found) return [];
    const slash = route.detail.path.endsWith('/') === call.path.endsWith('/') ? 1 : 0;
    return [{ route, hasGap: found.hasGap, rank: `${found.hasGap ? 0 : 1}${found.rank}/${method}${slash}` }];
  });
  const best = matches
    .map(({ rank }) => rank)
    .sort(compareText)
    .at(-1);
  return matches.filter(({ rank }) => rank === best);
}

function methodRank(answered: string, asked: string): number {
  if (answered === asked || (asked === UNKNOWN_METHOD && answered !== 'WS')) return 2;
  return answered === ANY_METHOD || (answered === 'GET' && asked === 'HEAD') ? 1 : 0;
}

function connection(consumer: End<Endpoint>, { end }: Route, certain: boolean, reason: string): Connection<Endpoint> {
  return { type: 'Endpoint', name: end.contact.name, consumer, provider: end, certain, reason };
}
