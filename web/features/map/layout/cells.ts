import type { Band, Card, Cell, LayoutInput } from './model.ts';

/** With fewer of its cards known than this, a view has changed too much for its old layout to help. */
const LEAST_KNOWN = 0.6;
const TRIALS_PER_CARD = 500;
const MOST_TRIALS = 30_000;
/** Among more edges than this, counting crossings takes too long. */
const MOST_UNCROSSED = 60;
const COSTS = { upward: 0.9, blocked: 4, hidden: 0.08, crossing: 1.6, offCentre: 0.12 };

/** A place for one card. `x` and `y` count cells from the centre of the map. */
interface Seat extends Cell {
  x: number;
  y: number;
  card?: Card;
}

/**
 * Seats the cards on a grid that fits a screen, by annealing: short edges that point down, pass no card and cross
 * little. A layered layout would be wider than any screen, and could reorder everything after one new edge.
 */
export function cellsFor({ cards, ties, previous = {} }: LayoutInput): Record<string, Cell> {
  const own = cards.filter(({ band }) => band === 'inside');
  const isFamiliar = own.filter(({ id }) => previous[id]?.band === 'inside').length >= LEAST_KNOWN * own.length;
  const known = isFamiliar ? cards.filter(({ id, band }) => previous[id]?.band === band) : [];
  const seats = seatsFor(
    cards,
    known.map(({ id }) => previous[id]!),
  );
  const seatOf = new Map<string, Seat>();
  const sit = (card: Card | undefined, seat: Seat): void => {
    seat.card = card;
    if (card) seatOf.set(card.id, seat);
  };
  for (const card of known) {
    const { band, column, row } = previous[card.id]!;
    const seat = seats.find((each) => each.band === band && each.column === column && each.row === row);
    if (seat && !seat.card) sit(card, seat);
  }
  const free = seats.filter(({ card }) => !card);
  const newcomers = cards.filter(({ id }) => !seatOf.has(id));
  for (const card of newcomers)
    sit(
      card,
      free.findLast((seat) => seat.band === card.band && !seat.card)!,
    );

  const edges = ties.filter(({ isMain }) => isMain);
  const isSmall = edges.length <= MOST_UNCROSSED;
  const edgesOf = new Map(cards.map(({ id }) => [id, edges.filter(({ from, to }) => from === id || to === id)]));
  const hiddenAt = new Map(
    cards.map(({ id }) => [
      id,
      ties.flatMap(({ from, to, isMain }) => (isMain ? [] : from === id ? to : to === id ? from : [])),
    ]),
  );
  const ends = ({ from, to }: (typeof edges)[number]): [Seat, Seat] => [seatOf.get(from)!, seatOf.get(to)!];
  const costOf = ({ card, x, y }: Seat): number => {
    if (!card) return 0;
    // What stands for the rest belongs at the end.
    let cost = card.id.startsWith('/more/') ? -2 * (x + y) : COSTS.offCentre * (Math.abs(x) + Math.abs(y) / 2);
    for (const edge of edgesOf.get(card.id)!) {
      const [a, b] = ends(edge);
      cost += Math.hypot(a.x - b.x, (a.y - b.y) * 0.7) + (COSTS.upward * (1 + Math.sign(a.y - b.y))) / 2;
      for (const other of isSmall ? edges : []) if (crosses(a, b, ...ends(other))) cost += COSTS.crossing;
    }
    // Edges that show only on focus pull a little, which brings a hub to the middle.
    for (const id of isSmall ? hiddenAt.get(card.id)! : []) {
      const other = seatOf.get(id)!;
      cost += COSTS.hidden * (Math.abs(other.x - x) + Math.abs(other.y - y));
    }
    return cost;
  };
  const blockings = (): number => {
    let count = 0;
    for (const edge of isSmall ? edges : []) {
      const [a, b] = ends(edge);
      if (Math.abs(a.x - b.x) <= 1 && Math.abs(a.y - b.y) <= 1) continue;
      for (const seat of seats) if (seat.card && liesBetween(seat, a, b)) count++;
    }
    return count * COSTS.blocked;
  };

  const random = seeded();
  const pick = <Item>(items: readonly Item[]): Item => items[Math.floor(random() * items.length)]!;
  const swap = (a: Seat, b: Seat): void => {
    const { card } = a;
    sit(b.card, a);
    sit(card, b);
  };
  const trials = Math.min(newcomers.length * TRIALS_PER_CARD * (isSmall ? 0.5 : 1), MOST_TRIALS);
  let blocked = blockings();
  for (let trial = 0; trial < trials; trial++) {
    const a = seatOf.get(pick(newcomers).id)!;
    const b = pick(free.filter(({ band }) => band === a.band));
    if (a === b) continue;
    const before = costOf(a) + costOf(b) + blocked;
    swap(a, b);
    const nowBlocked = blockings();
    const temperature = 3 * (1 - trial / trials) ** 2;
    if (costOf(a) + costOf(b) + nowBlocked - before < -temperature * Math.log(random())) blocked = nowBlocked;
    else swap(a, b);
  }
  return Object.fromEntries([...seatOf].map(([id, { band, column, row }]) => [id, { band, column, row }]));
}

/** A grid for each band, large enough for the cells that are kept. */
function seatsFor(cards: readonly Card[], kept: readonly Cell[]): Seat[] {
  const countOf = (band: Band): number => cards.filter((card) => card.band === band).length;
  const inside = countOf('inside');
  const wanted =
    inside <= 4
      ? Math.min(inside, 2)
      : inside <= 9
        ? 3
        : inside <= 20
          ? 4
          : Math.max(5, Math.round(Math.sqrt(inside * 0.7)));
  const grids = (['above', 'inside', 'below', 'packages'] as const).map((band) => {
    const own = kept.filter((cell) => cell.band === band);
    const count = countOf(band);
    const columns = Math.max(
      band === 'inside' ? wanted : Math.min(count, Math.max(band === 'packages' ? 5 : 4, wanted)),
      ...own.map(({ column }) => column + 1),
    );
    // A few cards get room to spare, in which a chain or a fan can show its shape.
    const least = band === 'inside' && count > 4 && count <= 9 ? 3 : Math.ceil(count / (columns || 1));
    return { band, columns, rows: Math.max(least, ...own.map(({ row }) => row + 1)) };
  });
  let top = -grids[0]!.rows - (grids[1]!.rows - 1) / 2;
  return grids.flatMap(({ band, columns, rows }) => {
    const first = top;
    top += rows;
    return Array.from({ length: columns * rows }, (_, at) => {
      const [column, row] = [at % columns, Math.floor(at / columns)];
      return { band, column, row, x: column - (columns - 1) / 2, y: first + row };
    });
  });
}

function turn(a: Seat, b: Seat, c: Seat): number {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

function crosses(a: Seat, b: Seat, c: Seat, d: Seat): boolean {
  return turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;
}

function liesBetween(seat: Seat, a: Seat, b: Seat): boolean {
  const isWithin = (seat.x - a.x) * (seat.x - b.x) + (seat.y - a.y) * (seat.y - b.y) < 0;
  return isWithin && Math.abs(turn(a, b, seat)) < 0.35 * (Math.abs(a.x - b.x) + Math.abs(a.y - b.y));
}

/** Lehmer's generator, so that a layout never depends on chance. */
function seeded(): () => number {
  let state = 1;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}
