import { LRUCache } from 'lru-cache';
import type { Fact } from '../../contracts/operations/fusion/report.ts';
import { spotLabel } from '../../contracts/operations/fusion/shapes.ts';
import { organisationId } from '../../contracts/operations/organisation/span.ts';
import { choicesOf } from '../../contracts/repository.ts';
import { isSkippedCode } from '../answers/blind-spots.ts';
import type { Call } from '../answers/call.ts';
import { listNote } from '../answers/views.ts';
import { distinct } from '../collections.ts';
import { connectionsAmong, type Network } from '../contacts/connections.ts';
import type { HttpSurface } from '../contacts/endpoints/model.ts';
import { partlySearchedNote } from '../contacts/unsearched.ts';
import { publishersIn } from '../organisation/exports.ts';
import { acrossRepositories, type Member, type Organisation } from '../organisation/members.ts';
import { digestOf } from '../organisation/origins.ts';
import { copiedContracts } from './contracts.ts';
import { copiedCode } from './copies.ts';
import { inReportOrder } from './facts.ts';
import { packagesPublishedTwice, placedIn, routesProvidedTwice, tablesCreatedTwice, unmetUses } from './keys.ts';
import { contactLinks, factsOfLinks, type Link, packageLinks } from './links.ts';
import { Services } from './services.ts';
import { divergingVersions } from './versions.ts';

/** One for each choice of repositories and set of rights that was asked about lately. */
const MOST_KEPT = 16;

/** It is shared, so nobody may change it. */
export interface Measured {
  services: Services;
  /** With all of their details. */
  facts: Fact[];
  notes: string[];
}

const kept = new LRUCache<string, Measured>({ max: MOST_KEPT });
const skippedAcross = acrossRepositories(async ({ tree }) => tree.where(isSkippedCode).map(({ path }) => path));

/** What the graph shows between the services of these repositories. No model has a part in it. */
export async function measureFusion(call: Call, organisation: Organisation): Promise<Measured> {
  const stampOf = ({ repository, generation }: Member): unknown => [
    repository,
    generation,
    call.sightOf(repository).key,
  ];
  const key = digestOf(organisation.members.map(stampOf), organisation.outsiders.map(stampOf));
  const measured = kept.get(key) ?? (await measure(call, organisation));
  kept.set(key, measured);
  return measured;
}

async function measure(call: Call, organisation: Organisation): Promise<Measured> {
  const { members, outsiders } = organisation;
  // A call is not unserved for want of a repository that was merely not chosen.
  const [services, network, publishers] = await Promise.all([
    Services.among(call, members),
    connectionsAmong(call, [...members, ...outsiders]),
    publishersIn(call, organisation),
  ]);
  const links = [...contactLinks(services, network.connections), ...(await packageLinks(call, services, publishers))];
  const count = services.countIn(members.map(({ repository }) => repository.name));
  const placed = placedIn(services, network);
  const unmet = unmetUses(services, placed, network);
  const versions = await divergingVersions(call, members, services, links);
  const facts = [
    ...factsOfLinks(links),
    ...unmet.facts,
    ...routesProvidedTwice(placed, links),
    ...tablesCreatedTwice(placed),
    ...packagesPublishedTwice(services, publishers),
    ...versions.facts,
    ...(count > 1 ? await copiedCode(call, members, services, links) : []),
    ...(await copiedContracts(call, members, placed)),
  ];
  const notes = [
    ...(members.length + organisation.notIndexed.length === 0 ? [choicesOf([])] : []),
    ...(count === 1 ? ['There is only one service, and so nothing to compare it with.'] : []),
    ...(await limitsOf(call, members, services, network, links)),
    ...listNote('Could not tell who serves the gRPC services', unmet.withoutServer),
    ...listNote('Could not tell versions for manifests that do not parse', versions.unread.map(spotLabel).sort()),
  ];
  return { services, facts: facts.sort(inReportOrder), notes };
}

async function limitsOf(
  call: Call,
  members: readonly Member[],
  services: Services,
  { parties }: Network,
  links: readonly Link[],
): Promise<string[]> {
  const unreadCalls = parties.flatMap(({ header: { name }, result }) =>
    (result.learnt.Endpoint as HttpSurface).unreadCalls
      .filter(({ path, detail }) => !detail.isInTest && services.at(name, path))
      .map(({ path, lines }) => organisationId(name, `${path}:${lines[0]}`)),
  );
  const skipped = (await skippedAcross(call, members)).flatMap(({ header: { name }, result }) =>
    result.filter((path) => services.at(name, path)).map((path) => organisationId(name, path)),
  );
  const beyond = links.flatMap(({ service, doubt, to }) => (service || doubt ? [] : to.repository));
  const withoutText = members.filter(({ repository }) => call.sightOf(repository).level !== 'code');
  return [
    ...listNote('Also used, but not chosen', distinct(beyond).sort()),
    ...listNote('Could not tell for requests whose URL is unknown', unreadCalls),
    ...listNote('Could not tell for skipped source', skipped),
    ...(await partlySearchedNote(call, members)),
    ...listNote(
      'Could not tell copies and versions where this token sees only names',
      withoutText.map(({ repository }) => repository.name),
    ),
  ];
}
