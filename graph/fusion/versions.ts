import type { Fact } from '../../contracts/operations/fusion/report.ts';
import type { Spot } from '../../contracts/operations/fusion/shapes.ts';
import { areDisjoint, type Range, rangeOf, widened } from '../../languages/requirements/ranges.ts';
import { type Requirement, requirementsReaderFor } from '../../languages/requirements/read.ts';
import type { Call } from '../answers/call.ts';
import { groupBy } from '../collections.ts';
import { acrossRepositories, type Member } from '../organisation/members.ts';
import { fileNameOf } from '../tree.ts';
import { detailsOf, factOf, listed, servicesOf } from './facts.ts';
import type { Link } from './links.ts';
import type { Service, Services } from './services.ts';

/** A year or a date as the major version promises nothing about compatibility. */
const LEAST_DATE = 2000;
/** A repository that sets its version only when it releases leaves one of these in its manifest. */
const PLACEHOLDER = /^0\.0\.[01]\b/;

type Need = Requirement & { service: Service; place: Spot; allowed: Range };

const requirementsAcross = acrossRepositories(async ({ graph, tree }) => {
  const paths = tree.files.map(({ path }) => path).filter((path) => requirementsReaderFor(fileNameOf(path)));
  return [...(await graph.sources(paths))].map(([path, text]) => {
    try {
      return { path, requirements: requirementsReaderFor(fileNameOf(path))!(text) };
    } catch {
      return { path, requirements: undefined };
    }
  });
});

/** Packages of which services need versions that are not meant to be compatible. `unread` are broken manifests. */
export async function divergingVersions(
  call: Call,
  members: readonly Member[],
  services: Services,
  links: readonly Link[],
): Promise<{ facts: Fact[]; unread: Spot[] }> {
  const manifests = (await requirementsAcross(call, members)).flatMap(({ header: { name: repository }, result }) =>
    result.flatMap(({ path, requirements }) => {
      const service = services.at(repository, path);
      return service ? [{ service, requirements, place: { repository, id: path, path, line: 1 } }] : [];
    }),
  );
  const needs = manifests.flatMap(({ service, requirements = [], place }) =>
    requirements.flatMap((each): Need[] => {
      const allowed = rangeOf(each.range ?? each.version);
      const isTelling = allowed && allowed.low[0] < LEAST_DATE && !(each.isOwn && PLACEHOLDER.test(each.version));
      return isTelling ? [{ ...each, service, allowed, place: { ...place, line: each.line } }] : [];
    }),
  );
  const imports = new Set(
    links.flatMap(({ kind, doubt, from, service }) =>
      kind === 'package' && !doubt ? `${from.id}\n${service?.id}` : [],
    ),
  );
  // Python installs one version of a package, so a service and its library must agree on it exactly.
  const areInstalledTogether = (one: Need, other: Need): boolean =>
    one.name.startsWith('python:') && !other.isOwn && imports.has(`${one.service.id}\n${other.service.id}`);
  const diverge = (one: Need, other: Need): boolean =>
    one.service !== other.service &&
    !one.isOwn &&
    (areInstalledTogether(one, other)
      ? areDisjoint(one.allowed, other.allowed)
      : areDisjoint(widened(one.allowed), widened(other.allowed)));

  const facts = [...groupBy(needs, ({ name }) => name)].flatMap(([name, all]) => {
    // A service may share its name with a package that others install, as one called `redis` would.
    const own = all.filter(
      (each) => !each.isOwn || all.some(({ service }) => imports.has(`${service.id}\n${each.service.id}`)),
    );
    if (!own.some((one) => own.some((other) => diverge(one, other)))) return [];
    const publisher = own.find(({ isOwn }) => isOwn);
    const behind = publisher ? own.filter((each) => diverge(each, publisher)) : [];
    const title =
      behind.length > 0
        ? `${name} is at ${publisher!.version}, outside what ${listed(servicesOf(behind))} asks for`
        : `${listed(servicesOf(own.filter(({ isOwn }) => !isOwn)))} need diverging versions of ${name}`;
    const details = detailsOf(
      own.map(({ version, isOwn, place }) => ({ name: `${isOwn ? 'is' : 'needs'} ${version}`, place })),
    );
    return [factOf('versions', servicesOf(own), { title, subject: name }, details)];
  });
  return { facts, unread: manifests.filter(({ requirements }) => !requirements).map(({ place }) => place) };
}
