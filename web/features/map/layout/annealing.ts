import type { Cell, Point, Tie } from './model.ts';

const TRIALS_PER_CARD = 250;
const MOST_TRIALS = 30_000;
/** Among more edges than this, counting crossings takes too long. */
const MOST_UNCROSSED = 60;
const COSTS = { upward: 0.9, blocked: 4, hidden: 0.08, crossing: 1.6, offCentre: 0.12, early: 2 };

/** A place for one card. `x` and `y` count cells from the centre of the map. */
export interface Seat extends Cell, Point {
  id?: string;
}

interface Sitter extends Point {
  lines: Line[];
  /** The cards that it has an edge with that shows only on focus. */
  others: Sitter[];
  isLast: boolean;
}

interface Line {
  from: Sitter;
  to: Sitter;
}

/** Swaps the cards of the `free` seats, towards short edges that point down, pass no card and cross little. */
export function anneal(seats: readonly Seat[], free: readonly Seat[], ties: readonly Tie[]): void {
  const sitters = new Map<string | undefined, Sitter>();
  for (const { id, x, y } of seats)
    if (id) sitters.set(id, { x, y, lines: [], others: [], isLast: id.startsWith('/more/') });
  const lines: Line[] = [];
  const isSmall = ties.filter(({ isMain }) => isMain).length <= MOST_UNCROSSED;
  for (const tie of ties) {
    const line = { from: sitters.get(tie.from)!, to: sitters.get(tie.to)! };
    if (tie.isMain) for (const list of [line.from.lines, line.to.lines, ...(isSmall ? [lines] : [])]) list.push(line);
    else if (isSmall) {
      line.from.others.push(line.to);
      line.to.others.push(line.from);
    }
  }
  const all = [...sitters.values()];
  const costAt = (seat: Seat): number => (seat.id ? costOf(sitters.get(seat.id)!, lines, all) : 0);
  const swap = (a: Seat, b: Seat): void => {
    [a.id, b.id] = [b.id, a.id];
    for (const { id, x, y } of [a, b]) if (id) Object.assign(sitters.get(id)!, { x, y });
  };

  const random = seeded();
  const pick = (among: readonly Seat[]): Seat => among[Math.floor(random() * among.length)]!;
  const partners = new Map(free.map(({ band }) => [band, free.filter((seat) => seat.band === band)]));
  const trials = Math.min(free.filter(({ id }) => id).length * TRIALS_PER_CARD, MOST_TRIALS);
  for (let trial = 0; trial < trials; trial++) {
    const a = pick(free);
    const b = pick(partners.get(a.band)!);
    if (a.id === b.id) continue;
    const before = costAt(a) + costAt(b);
    swap(a, b);
    const temperature = 3 * (1 - trial / trials) ** 2;
    if (costAt(a) + costAt(b) - before >= -temperature * Math.log(random())) swap(a, b);
  }
}

function costOf(sitter: Sitter, lines: readonly Line[], all: readonly Sitter[]): number {
  const { x, y } = sitter;
  // What stands for the rest belongs at the end.
  let cost = sitter.isLast ? -COSTS.early * (x + y) : COSTS.offCentre * (Math.abs(x) + Math.abs(y) / 2);
  for (const line of sitter.lines) {
    const { from, to } = line;
    const [across, down] = [to.x - from.x, to.y - from.y];
    cost += Math.sqrt(across ** 2 + down ** 2 / 2) + (COSTS.upward * (1 - Math.sign(down))) / 2;
    for (const other of lines) if (crosses(line, other)) cost += COSTS.crossing;
    if (lines.length === 0 || (Math.abs(across) <= 1 && Math.abs(down) <= 1)) continue;
    for (const other of all) if (liesOn(other, line)) cost += COSTS.blocked;
  }
  for (const line of lines) if (liesOn(sitter, line)) cost += COSTS.blocked;
  // This brings a hub to the middle.
  for (const other of sitter.others) cost += COSTS.hidden * (Math.abs(other.x - x) + Math.abs(other.y - y));
  return cost;
}

function turn({ from, to }: Line, { x, y }: Point): number {
  return (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);
}

function crosses(one: Line, other: Line): boolean {
  return turn(one, other.from) * turn(one, other.to) < 0 && turn(other, one.from) * turn(other, one.to) < 0;
}

function liesOn(point: Point, line: Line): boolean {
  const { from, to } = line;
  const isBetween = (point.x - from.x) * (point.x - to.x) + (point.y - from.y) * (point.y - to.y) < 0;
  return isBetween && Math.abs(turn(line, point)) < 0.35 * (Math.abs(from.x - to.x) + Math.abs(from.y - to.y));
}

/** Lehmer's generator, so that a layout never depends on chance. */
function seeded(): () => number {
  let state = 1;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}
