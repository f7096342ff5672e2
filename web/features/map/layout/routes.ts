import { detoursAmong } from './detours.ts';
import { centreOf, distance, HEAD, headAt, holds, mix, text } from './geometry.ts';
import type { Box, Point, Route, Tie } from './model.ts';

/** How far the handles of a curve lie beside the straight line, the plainest first. */
const BENDS = [0, 24, -24, 48, -48, 72, -72];
/** Between two lines that join the same pair of cards. */
const APART = 36;
const SAMPLE_EVERY = 10;
const CLEARANCE = 6;

type Curve = [Point, Point, Point, Point];

/** A line that passed behind a card would seem to start or end there. So each gets a clear curve, or a detour. */
export function routesFor(ties: readonly Tie[], boxes: Record<string, Box>): Route[] {
  const all = Object.values(boxes);
  const detour = detoursAmong(all);
  const taken = new Map<string, number[]>();
  const routeOf = ({ from, to }: Tie): Route => {
    const [source, target] = [boxes[from]!, boxes[to]!];
    const [pair, side] = from < to ? [`${from}\n${to}`, 1] : [`${to}\n${from}`, -1];
    const others = taken.get(pair) ?? [];
    const bend = BENDS.find(
      (each) =>
        others.every((other) => Math.abs(other - each * side) >= APART) &&
        isClear(curveBetween(source, target, each), all, source, target),
    );
    if (bend === undefined) return detour(source, target);
    taken.set(pair, [...others, bend * side]);
    return trimmed(curveBetween(source, target, bend), source, target);
  };
  const mainFirst = ties.toSorted((a, b) => Number(b.isMain) - Number(a.isMain));
  const routes = new Map(mainFirst.map((tie) => [tie, routeOf(tie)]));
  return ties.map((tie) => routes.get(tie)!);
}

function isClear(curve: Curve, boxes: readonly Box[], source: Box, target: Box): boolean {
  const step = SAMPLE_EVERY / distance(curve[0], curve[3]);
  for (let share = step; share < 1; share += step) {
    const point = pointOn(curve, share);
    if (boxes.some((box) => box !== source && box !== target && holds(box, point, CLEARANCE))) return false;
  }
  return true;
}

function curveBetween(source: Box, target: Box, bend: number): Curve {
  const [a, b] = [centreOf(source), centreOf(target)];
  const aside = bend / distance(a, b);
  const handle = (share: number): Point => {
    const { x, y } = mix(a, b, share);
    return { x: x - (b.y - a.y) * aside, y: y + (b.x - a.x) * aside };
  };
  return [a, handle(0.25), handle(0.75), b];
}

/** The part of a curve that lies between its two cards. */
function trimmed(curve: Curve, source: Box, target: Box): Route {
  const leaving = (box: Box, inner: number, outer: number): number => {
    for (let round = 0; round < 12; round++) {
      const middle = (inner + outer) / 2;
      if (holds(box, pointOn(curve, middle), 1)) inner = middle;
      else outer = middle;
    }
    return outer;
  };
  const [start, end] = [leaving(source, 0, 1), leaving(target, 1, 0)];
  const stop = end - (0.7 * HEAD) / distance(curve[0], curve[3]);
  // Diagonals cross in their middles, where two captions would cover each other.
  const share = curve[0].x !== curve[3].x && curve[0].y !== curve[3].y ? 0.24 : 0.5;
  const handles = [blossom(curve, start, start, stop), blossom(curve, start, stop, stop), pointOn(curve, stop)];
  return {
    line: `M${text(pointOn(curve, start))}C${handles.map(text).join(' ')}`,
    head: headAt(pointOn(curve, end), pointOn(curve, stop)),
    middle: pointOn(curve, start + (stop - start) * share),
  };
}

function pointOn(curve: Curve, share: number): Point {
  return blossom(curve, share, share, share);
}

/** De Casteljau's steps, each with a share of its own. Mixed shares give the handles of a part of the curve. */
function blossom([a, b, c, d]: Curve, first: number, second: number, third: number): Point {
  const [e, f, g] = [mix(a, b, first), mix(b, c, first), mix(c, d, first)];
  return mix(mix(e, f, second), mix(f, g, second), third);
}
