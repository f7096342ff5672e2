// Facts about keys that are provided twice, or not at all.
import { TOPIC_GAP } from '../../contracts/data-contacts.ts';
import { GAP, UNKNOWN_METHOD } from '../../contracts/endpoints.ts';
import { counted } from '../../contracts/operations/answer.ts';
import type { Fact } from '../../contracts/operations/fusion/report.ts';
import type { Spot } from '../../contracts/operations/fusion/shapes.ts';
import { distinct, groupBy } from '../collections.ts';
import type { Network } from '../contacts/connections.ts';
import type { Endpoint, HttpSurface } from '../contacts/endpoints/model.ts';
import { isLiteral, segmentsOf, shapeOf } from '../contacts/endpoints/paths.ts';
import { Directory } from '../contacts/endpoints/ties.ts';
import { type End, endOf } from '../contacts/kind.ts';
import { isDeclaration, isRpc } from '../contacts/rpcs/model.ts';
import { does } from '../contacts/tables/kind.ts';
import type { Publishers } from '../organisation/publishers.ts';
import { detailsOf, factOf, listed, servicesOf, sharedAmong } from './facts.ts';
import { type Link, spotOf } from './links.ts';
import type { Service, Services } from './services.ts';

/** Every service has these, each for itself. */
const HOUSEKEEPING =
  /(?:^|\/)[_-]*(?:health\w*|health-check|ready\w*|readiness|livez?|liveness|alive|ping|status|metrics|version|info|docs|swagger[\w.-]*|openapi[\w.]*|robots\.txt|favicon\.\w+|static|actuator|error|graphql)(?:\/(?:\{.*|live|ready))?$|^\/grpc\./i;
const BOOKKEEPING = /migration|^(?:alembic|schema|knex|flyway|django|_prisma|databasechangelog)|outbox|inbox/;

/** A contact in the product code of a chosen service. */
export interface Placed {
  end: End;
  service: Service;
  name: string;
  place: Spot;
}

export function placedIn(services: Services, { parties }: Network): Placed[] {
  return parties.flatMap(({ member, result }) =>
    result.all.flatMap((contact) => {
      const end = endOf(member, contact);
      const service = services.of(end);
      return service ? [{ end, service, name: contact.name, place: spotOf(end) }] : [];
    }),
  );
}

/** A service that passes a route on to the other is a gateway, and no duplicate. */
export function routesProvidedTwice(placed: readonly Placed[], links: readonly Link[]): Fact[] {
  const shapeIn = (name: string): string => name.replace(/(?<= )\/.*/, shapeOf);
  const passed = new Set(links.filter(({ doubt }) => !doubt).map(({ from, name }) => `${from.id} ${shapeIn(name)}`));
  const routes = placed.filter(({ end: { contact }, service, name }) => {
    if (contact.type !== 'Endpoint' || contact.role !== 'provides' || isDeclaration(contact)) return false;
    const { path, isOnlyDeclared } = contact.detail as Endpoint;
    const isTelling = segmentsOf(path).some((part) => isLiteral(part) && !/^(?:api|v\d+)$/.test(part));
    const isOwn = !isOnlyDeclared && !passed.has(`${service.id} ${shapeIn(name)}`);
    return isOwn && isTelling && !path.includes(GAP) && !HOUSEKEEPING.test(path) && !/Health\/\w+$/.test(path);
  });
  return sharedAmong(groupBy(routes, ({ name }) => shapeIn(name)).values()).map(({ services, groups }) => {
    const title = `${listed(services)} each serve ${counted(groups.length, 'endpoint')} of the same name`;
    const details = detailsOf(groups.flatMap((own) => own.map((each) => ({ ...each, name: own[0]!.name }))));
    return factOf('same_route', services, { title }, details);
  });
}

export function tablesCreatedTwice(placed: readonly Placed[]): Fact[] {
  const creations = placed.filter(({ end, name }) => does(end.contact, 'create') && !BOOKKEEPING.test(name));
  // A dump or a set-up script beside a service creates that service's tables, and none of its own.
  const withoutEchoes = (all: Placed[]): Placed[] =>
    all.filter(
      ({ service: { isLoose, repository } }) =>
        !isLoose || all.every(({ service }) => service.isLoose || service.repository !== repository),
    );
  return sharedAmong([...groupBy(creations, ({ name }) => name).values()].map(withoutEchoes)).map(
    ({ services, groups }) => {
      const title = `${listed(services)} each create ${counted(groups.length, 'table')} of the same name, which would clash in a shared database`;
      return factOf('same_table', services, { title }, detailsOf(groups.flat()));
    },
  );
}

/** A private package or a copy is not what anybody installs. */
export function packagesPublishedTwice(services: Services, publishers: Publishers): Fact[] {
  const published = publishers.all.flatMap(({ party: { header }, publication: { module, path, doubt } }) => {
    const service = doubt ? undefined : services.at(header.name, path);
    return service ? [{ service, name: module, place: { repository: header.name, id: path, path, line: 1 } }] : [];
  });
  return sharedAmong(groupBy(published, ({ name }) => name).values()).map(({ services, groups }) => {
    const title = `${listed(services)} each publish ${counted(groups.length, 'package')} of the same name`;
    return factOf('package_clash', services, { title }, detailsOf(groups.flat()));
  });
}

/** Calls and subscriptions that meet nothing in any repository that the caller sees, chosen or not. */
export function unmetUses(
  services: Services,
  placed: readonly Placed[],
  network: Network,
): { facts: Fact[]; withoutServer: string[] } {
  const met = new Set(
    network.connections.flatMap(({ consumer, provider }) =>
      isDeclaration(provider.contact) ? [] : [consumer.contact],
    ),
  );
  const unmet = groupBy(
    placed.filter(({ end: { contact } }) => contact.role === 'consumes' && !met.has(contact)),
    ({ end: { contact } }) => (isRpc(contact) ? 'Rpc' : contact.type),
  );
  const topics = (unmet.get('Topic') ?? []).filter(({ name }) => !name.includes(TOPIC_GAP));
  const served = groupBy(
    placed.filter(({ end: { contact } }) => isRpc(contact) && contact.detail.rpc.use === 'served'),
    rpcServiceOf,
  );
  // Unless the service's other methods are seen to be served, its server is just not indexed or not understood.
  const rpcs = groupBy(unmet.get('Rpc') ?? [], (call) => served.has(rpcServiceOf(call)));
  const facts = [
    ...unservedRequests(services, unmet.get('Endpoint') ?? [], network),
    ...unservedRpcs(rpcs.get(true) ?? [], served),
    ...[...groupBy(topics, ({ service }) => service)].map(([service, own]) => {
      const details = detailsOf(own);
      const title = `${service.name} subscribes to ${counted(details.length, 'topic')} that nothing is seen to publish`;
      const doubt = 'the publisher may not be indexed, or may work the name out at run time';
      return factOf('unpublished_topic', [service], { title, doubt }, details);
    }),
  ];
  return { facts, withoutServer: distinct((rpcs.get(false) ?? []).map(rpcServiceOf)).sort() };
}

/** Only a request that is tied to a service can miss it. Any other may be for a third party. */
function unservedRequests(services: Services, calls: readonly Placed[], { parties }: Network): Fact[] {
  const surfaces = new Map(parties.map(({ header, result }) => [header.name, result.learnt.Endpoint as HttpSurface]));
  const hosts = parties.flatMap(({ header, result }) => {
    const routes = result.all.filter((each) => each.type === 'Endpoint' && each.role === 'provides' && !isRpc(each));
    const serving = new Set(routes.map(({ detail }) => (detail as Endpoint).service));
    const own = surfaces.get(header.name)!.services.filter(({ folder }) => serving.has(folder));
    return own.map((service) => ({ repository: header.name, service }));
  });
  const directory = new Directory(hosts);
  const missed = calls.flatMap((call) => {
    const { base, method, path } = call.end.contact.detail as Endpoint;
    if (!base || method === UNKNOWN_METHOD || path.includes(GAP) || !segmentsOf(path).some(isLiteral)) return [];
    const ties = directory.tiesOf(base, call.end.repository);
    const [tie, rival] = ties.hosts;
    if (!tie || rival || ties.isLoose) return [];
    const { repository, service } = tie.host;
    const target = services.at(repository, service.folder) ?? { id: repository, name: repository, repository };
    const { unmounted, unreadFiles } = surfaces.get(repository)!;
    const doubt =
      (unmounted.length + unreadFiles.length > 0 && 'some of its routes could not be placed') ||
      (HOUSEKEEPING.test(path) && 'its framework may serve that by itself') ||
      undefined;
    return [{ ...call, name: `${method} ${path} (${tie.reason})`, target, doubt }];
  });
  return [
    ...groupBy(missed, ({ service, target, doubt }) => `${service.id}\n${target.id}\n${Boolean(doubt)}`).values(),
  ].map((own) => {
    const { service, target, doubt } = own[0]!;
    const details = detailsOf(own);
    const title = `${service.name} calls ${counted(details.length, 'endpoint')} for which ${target.name} has no route`;
    return factOf('unserved_call', [service, target], { title, doubt }, details);
  });
}

function unservedRpcs(calls: readonly Placed[], served: ReadonlyMap<string, Placed[]>): Fact[] {
  return [...groupBy(calls, (call) => `${call.service.id}\n${rpcServiceOf(call)}`).values()].map((own) => {
    const [{ service }, subject] = [own[0]!, rpcServiceOf(own[0]!)];
    const [servers, details] = [servicesOf(served.get(subject)!), detailsOf(own)];
    const title = `${service.name} calls ${counted(details.length, 'RPC')} not seen to be implemented by ${listed(servers, 'or')}`;
    return factOf('unserved_call', [service, ...servers], { title, subject }, details);
  });
}

function rpcServiceOf({ name }: Placed): string {
  return name.slice(0, name.lastIndexOf('/'));
}
