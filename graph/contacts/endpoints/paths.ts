import { GAP } from '../../../contracts/endpoints.ts';

/** How well a call's path fits a route's. */
export interface Fit {
  /** One digit for each segment of the route. A more specific route has a greater text. */
  rank: string;
  /** It rests on a part of either path that could not be told. */
  hasGap: boolean;
}

/** A trailing slash makes no segment. */
export function segmentsOf(path: string): string[] {
  return path.split('/').filter(Boolean);
}

/** Equal for paths that differ only in the names of parameters, or in a trailing slash. */
export function shapeOf(path: string): string {
  return segmentsOf(path.replace(/\{[^}?]*\}/g, '{}')).join('/');
}

export function isLiteral(segment: string): boolean {
  return !segment.includes('{');
}

/** A value that a call fills in fits a parameter, and never a literal segment: `/users/{id}` does not ask for `/users/me`. */
export function fit(route: readonly string[], call: readonly string[]): Fit | undefined {
  const [wanted, given] = [route[0], call[0]];
  if (wanted === undefined)
    return given === undefined
      ? { rank: '4', hasGap: false }
      : given === GAP && call.length === 1
        ? { rank: '0', hasGap: true }
        : undefined;
  if (wanted.startsWith('{*')) {
    const after = route.slice(1);
    const rest = call.length >= after.length ? fit(after, call.slice(call.length - after.length)) : undefined;
    return rest && { rank: `0${rest.rank}`, hasGap: rest.hasGap };
  }
  if (wanted === GAP || given === GAP) return acrossGap(route, call);
  if (given === undefined) return undefined;
  const rank = fitSegment(wanted.replace(GAP, ''), given.replace(GAP, ''));
  const rest = rank && fit(route.slice(1), call.slice(1));
  return rest
    ? { rank: rank + rest.rank, hasGap: rest.hasGap || wanted.includes(GAP) || given.includes(GAP) }
    : undefined;
}

/** A gap stands for up to three segments. */
function acrossGap(route: readonly string[], call: readonly string[]): Fit | undefined {
  const isInRoute = route[0] === GAP;
  if ([...route, ...call].filter((segment) => segment === GAP).length > 3) return undefined;
  for (let skipped = 0; skipped <= Math.min(3, (isInRoute ? call : route).length); skipped++) {
    const rest = fit(route.slice(isInRoute ? 1 : skipped), call.slice(isInRoute ? skipped : 1));
    if (rest) return { rank: `0${rest.rank}`, hasGap: true };
  }
  return undefined;
}

function fitSegment(wanted: string, given: string): string | undefined {
  if (isLiteral(wanted)) return wanted === given ? '3' : undefined;
  if (/^\{[^}]*\}$/.test(wanted)) return '1';
  // Such as `{name}.json`.
  const pieces = wanted.split(/\{[^}]*\}/);
  let at = 0;
  for (const piece of pieces.slice(0, -1)) {
    const found = given.indexOf(piece, at);
    if (found < 0 || (at === 0 && found > 0)) return undefined;
    at = found + piece.length + 1;
  }
  return given.length - pieces.at(-1)!.length >= at && given.endsWith(pieces.at(-1)!) ? '2' : undefined;
}
