import { centreOf, distance, HEAD, headAt, mix, text } from './geometry.ts';
import type { Box, Point, Route } from './model.ts';

/** Detours that share a gap take these lanes in turn. */
const LANES = [0, 5, -5, 9, -9];
const CLEARANCE = 6;
const BESIDE = 16;
const CORNER = 14;
/** Leaving and arriving use different halves of a card's side, so that the two are never taken for one line. */
const PORT = 0.22;

/** Gives routes along the gaps between rows and columns, which pass behind no card. */
export function detoursAmong(boxes: readonly Box[]): (source: Box, target: Box) => Route {
  const rows = [...new Set(boxes.map((box) => centreOf(box).y))]
    .sort((a, b) => a - b)
    .map((y) => boxes.filter((box) => centreOf(box).y === y).sort((a, b) => a.x - b.x));
  const tops = rows.map((row) => Math.min(...row.map(({ y }) => y)));
  const bottoms = rows.map((row) => Math.max(...row.map(({ y, height }) => y + height)));
  const gapAbove = (row: number): number =>
    ((bottoms[row - 1] ?? tops[0]! - 2 * BESIDE) + (tops[row] ?? bottoms.at(-1)! + 2 * BESIDE)) / 2;
  const used = new Map<string, number>();
  const laneIn = (gap: string): number => {
    used.set(gap, (used.get(gap) ?? -1) + 1);
    return LANES[used.get(gap)! % LANES.length]!;
  };

  return (source, target) => {
    const [from, to] = [source, target].map((box) => rows.findIndex((row) => row.includes(box))) as [number, number];
    const [leavesDown, arrivesDown] = [from <= to, from < to];
    const start = { x: centreOf(source).x - source.width * PORT, y: source.y + (leavesDown ? source.height : 0) };
    const tip = { x: centreOf(target).x + target.width * PORT, y: target.y + (arrivesDown ? -2 : target.height + 2) };
    const [first, last] = [from + Number(leavesDown), to + Number(!arrivesDown)];
    const y = gapAbove(first) + laneIn(`row ${first}`);
    if (first === last) return routeThrough([start, { x: start.x, y }, { x: tip.x, y }, tip]);

    const between = rows.slice(Math.min(first, last), Math.max(first, last)).flat();
    const isClear = (x: number): boolean =>
      between.every((box) => x < box.x - CLEARANCE || x > box.x + box.width + CLEARANCE);
    const lengthVia = (x: number): number => Math.abs(x - start.x) + Math.abs(x - tip.x);
    const sides = between.flatMap(({ x, width }) => [x - BESIDE, x + width + BESIDE]);
    const nearest = [start.x, tip.x, ...sides].filter(isClear).sort((a, b) => lengthVia(a) - lengthVia(b))[0]!;
    const shifted = nearest + (sides.includes(nearest) ? laneIn(`column ${Math.round(nearest / 60)}`) : 0);
    const x = isClear(shifted) ? shifted : nearest;
    const endY = gapAbove(last) + laneIn(`row ${last}`);
    return routeThrough([start, { x: start.x, y }, { x, y }, { x, y: endY }, { x: tip.x, y: endY }, tip]);
  };
}

/** Straight pieces with round corners. */
function routeThrough(all: readonly Point[]): Route {
  const points = all.filter((point, at) => at === 0 || distance(point, all[at - 1]!) > 0);
  const towards = (a: Point, b: Point, length: number): Point => mix(a, b, Math.min(0.5, length / distance(a, b)));
  const corners = points.slice(1, -1).map((corner, at) => {
    const [before, after] = [towards(corner, points[at]!, CORNER), towards(corner, points[at + 2]!, CORNER)];
    return `L${text(before)}Q${text(corner)} ${text(after)}`;
  });
  const [tip, before] = [points.at(-1)!, points.at(-2)!];
  const pieces = points.slice(1).map((point, at) => [points[at]!, point] as const);
  const [longest] = pieces.sort((a, b) => distance(...b) - distance(...a));
  return {
    line: `M${text(points[0]!)}${corners.join('')}L${text(towards(tip, before, HEAD / 2))}`,
    head: headAt(tip, before),
    middle: mix(...longest!, 0.5),
  };
}
