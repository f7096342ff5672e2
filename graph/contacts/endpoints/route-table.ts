import { GAP } from '../../../contracts/endpoints.ts';
import { distinct, groupBy } from '../../collections.ts';
import { isLiteral } from './paths.ts';

/** The routes that may fit one of a call's paths, in their first order. */
export type RouteTable<Route> = (paths: readonly string[][]) => readonly Route[];

/** A call without a gap spells every literal segment of its route, so each route is filed under its rarest one. */
export function routeTable<Route extends { segments: string[] }>(routes: readonly Route[]): RouteTable<Route> {
  const literals = routes.map(({ segments }) => segments.filter(isLiteral));
  const uses = groupBy(literals.flat(), (segment) => segment);
  const numbers = groupBy([...routes.keys()], (number) =>
    literals[number]!.toSorted((a, b) => uses.get(a)!.length - uses.get(b)!.length).at(0),
  );
  return (paths) => {
    const spelt = distinct(paths.flat());
    if (spelt.some((segment) => segment.includes(GAP))) return routes;
    return [undefined, ...spelt]
      .flatMap((segment) => numbers.get(segment) ?? [])
      .sort((a, b) => a - b)
      .map((number) => routes[number]!);
  };
}
