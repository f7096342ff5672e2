import type { Box, Point } from './model.ts';

export const HEAD = 7;

/** An arrowhead at `tip`, which points away from `before`. */
export function headAt(tip: Point, before: Point): string {
  const angle = Math.atan2(tip.y - before.y, tip.x - before.x);
  const barb = (side: number): Point => ({
    x: tip.x - Math.cos(angle + side * 0.45) * (HEAD + 1),
    y: tip.y - Math.sin(angle + side * 0.45) * (HEAD + 1),
  });
  return `M${text(tip)}L${text(barb(1))} ${text(barb(-1))}Z`;
}

export function mix(a: Point, b: Point, share: number): Point {
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(b.x - a.x, b.y - a.y);
}

export function centreOf({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function holds({ x, y, width, height }: Box, point: Point, margin: number): boolean {
  return point.x > x - margin && point.x < x + width + margin && point.y > y - margin && point.y < y + height + margin;
}

export function text({ x, y }: Point): string {
  return `${x.toFixed(1)},${y.toFixed(1)}`;
}
