import type { Box, Point, Route, Tie } from './model.ts';

/** How far the two handles of a curve lie beside the straight line, the plainest first. */
const BENDS = [0, 24, -24, 48, -48, 76, -76, 104, -104].map((bend) => [bend, bend] as const);
const WAVES = [90, -90, 160, -160].map((bend) => [bend, -bend] as const);
/** The two directions between a pair of cards pass each other on the right. */
const APART = 14;
const SAMPLES = 20;
const HEAD = 7;
/** Among more ties than this, only the main ones avoid cards. */
const MOST_ROUTED = 400;

type Curve = [Point, Point, Point, Point];

/** Each tie gets the plainest curve that passes behind the fewest cards. */
export function routesFor(ties: readonly Tie[], boxes: Record<string, Box>): Route[] {
  const all = Object.values(boxes);
  const pairs = new Set(ties.map(({ from, to }) => `${from}\n${to}`));
  return ties.map(({ from, to, isMain }) => {
    const [source, target] = [boxes[from]!, boxes[to]!];
    const shift = pairs.has(`${to}\n${from}`) ? APART : 0;
    const obstacles = isMain || ties.length <= MOST_ROUTED ? all.filter((box) => box !== source && box !== target) : [];
    let best: { curve: Curve; hits: number } | undefined;
    for (const [first, second] of [...BENDS, ...WAVES]) {
      const curve = curveBetween(source, target, first + shift, second + shift);
      let hits = 0;
      for (let sample = 1; sample < SAMPLES; sample++) {
        const point = pointOn(curve, sample / SAMPLES);
        if (obstacles.some((box) => holds(box, point, 6))) hits++;
      }
      if (!best || hits < best.hits) best = { curve, hits };
      if (hits === 0) break;
    }
    return routeOf(best!.curve, source, target);
  });
}

function curveBetween(source: Box, target: Box, first: number, second: number): Curve {
  const [a, b] = [centreOf(source), centreOf(target)];
  const length = Math.hypot(b.x - a.x, b.y - a.y);
  const handle = (share: number, bend: number): Point => ({
    x: a.x + (b.x - a.x) * share - ((b.y - a.y) / length) * bend,
    y: a.y + (b.y - a.y) * share + ((b.x - a.x) / length) * bend,
  });
  return [a, handle(0.25, first), handle(0.75, second), b];
}

/** The part of a curve that lies between its two cards. */
function routeOf(curve: Curve, source: Box, target: Box): Route {
  const leaving = (box: Box, inner: number, outer: number, margin: number): number => {
    for (let round = 0; round < 12; round++) {
      const middle = (inner + outer) / 2;
      if (holds(box, pointOn(curve, middle), margin)) inner = middle;
      else outer = middle;
    }
    return outer;
  };
  const [start, end, tipAt] = [leaving(source, 0, 1, 1), leaving(target, 1, 0, HEAD), leaving(target, 1, 0, 2)];
  const [tip, before] = [pointOn(curve, tipAt), pointOn(curve, tipAt - 0.02)];
  const angle = Math.atan2(tip.y - before.y, tip.x - before.x);
  const barb = (side: number): Point => ({
    x: tip.x - Math.cos(angle + side * 0.45) * (HEAD + 1),
    y: tip.y - Math.sin(angle + side * 0.45) * (HEAD + 1),
  });
  const stop = Math.max(end, tipAt - HEAD / 2 / (Math.hypot(tip.x - before.x, tip.y - before.y) / 0.02));
  const handles = [blossom(curve, start, start, stop), blossom(curve, start, stop, stop), pointOn(curve, stop)];
  return {
    line: `M${text(pointOn(curve, start))}C${handles.map(text).join(' ')}`,
    head: `M${text(tip)}L${text(barb(1))} ${text(barb(-1))}Z`,
    middle: pointOn(curve, (start + end) / 2),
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

function mix(a: Point, b: Point, share: number): Point {
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
}

function centreOf({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

function holds({ x, y, width, height }: Box, point: Point, margin: number): boolean {
  return point.x > x - margin && point.x < x + width + margin && point.y > y - margin && point.y < y + height + margin;
}

function text({ x, y }: Point): string {
  return `${x.toFixed(1)},${y.toFixed(1)}`;
}
