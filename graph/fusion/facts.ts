import { FACT_KINDS, type FactKind, FUSION_SECTIONS } from '../../contracts/fusion.ts';
import type { Detail, Fact } from '../../contracts/operations/fusion/report.ts';
import { type Spot, spotLabel } from '../../contracts/operations/fusion/shapes.ts';
import { compareText, distinct, groupBy } from '../collections.ts';
import { digestOf } from '../organisation/origins.ts';
import type { Service } from './services.ts';

const NAMED_SERVICES = 4;
const LISTED_PLACES = 2;
const KINDS = Object.keys(FACT_KINDS);

interface Said {
  title: string;
  /** What tells it from other facts of its kind about the same services. */
  subject?: string;
  doubt?: string;
}

export function factOf(kind: FactKind, services: readonly Service[], said: Said, details: Detail[]): Fact {
  const { title, subject, doubt } = said;
  const ids = distinct(services.map(({ id }) => id));
  return {
    id: `F-${digestOf(kind, ids, subject, Boolean(doubt)).slice(0, 8)}`,
    section: FACT_KINDS[kind],
    kind,
    title,
    services: ids,
    ...(doubt && { doubt }),
    details,
    total_details: details.length,
  };
}

export function inReportOrder(a: Fact, b: Fact): number {
  return (
    Number(Boolean(a.doubt)) - Number(Boolean(b.doubt)) ||
    FUSION_SECTIONS.indexOf(a.section) - FUSION_SECTIONS.indexOf(b.section) ||
    KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) ||
    compareText(a.title, b.title) ||
    compareText(a.id, b.id)
  );
}

/** Each line once, in a fixed order. */
export function spotsOf(places: readonly Spot[]): Spot[] {
  return [...groupBy(places, spotLabel).values()]
    .map(([first]) => ({ repository: first!.repository, id: first!.id, path: first!.path, line: first!.line }))
    .sort((a, b) => compareText(a.repository, b.repository) || compareText(a.path, b.path) || a.line - b.line);
}

/** One detail for each name, in the order of the names. */
export function detailsOf(all: readonly { name: string; place: Spot; to?: Spot }[]): Detail[] {
  return [...groupBy(all, ({ name }) => name)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([name, own]) => {
      const to = spotsOf(own.flatMap((each) => each.to ?? []));
      return { name, places: spotsOf(own.map(({ place }) => place)), ...(to.length > 0 && { to }) };
    });
}

export function servicesOf(all: readonly { service: Service }[]): Service[] {
  return distinct(all.map(({ service }) => service)).sort((a, b) => compareText(a.id, b.id));
}

/** The groups that lie in more than one service, gathered by those services. */
export function sharedAmong<Each extends { service: Service }>(
  groups: Iterable<Each[]>,
): { services: Service[]; groups: Each[][] }[] {
  const shared = [...groups].filter((group) => servicesOf(group).length > 1);
  const keyOf = (group: Each[]): string => JSON.stringify(servicesOf(group).map(({ id }) => id));
  return [...groupBy(shared, keyOf).values()].map((own) => ({ services: servicesOf(own[0]!), groups: own }));
}

/** `orders, payments and 3 more` */
export function listed(services: readonly Service[], word = 'and'): string {
  const names = services.map(({ name }) => name);
  if (names.length > NAMED_SERVICES + 1)
    names.splice(NAMED_SERVICES, Infinity, `${names.length - NAMED_SERVICES} more`);
  return names.length > 1 ? `${names.slice(0, -1).join(', ')} ${word} ${names.at(-1)}` : names[0]!;
}

/** With its first details, and the first places of each. */
export function abridged(fact: Fact, most: number): Fact {
  const places = Math.max(fact.services.length, LISTED_PLACES);
  const details = fact.details.slice(0, most).map((detail) => {
    const more = detail.places.length - places;
    const to = detail.to?.slice(0, places);
    return {
      name: detail.name,
      places: detail.places.slice(0, places),
      ...(more > 0 && { more_places: more }),
      ...(to && { to }),
    };
  });
  return { ...fact, details };
}
