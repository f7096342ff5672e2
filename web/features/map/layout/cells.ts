import { anneal, type Seat } from './annealing.ts';
import type { Band, Card, Cell, LayoutInput } from './model.ts';

/** With fewer of its cards known than this, a view has changed too much for its old layout to help. */
const LEAST_KNOWN = 0.6;

/**
 * Seats the cards on a grid that fits a screen. Only those without a previous cell are free to move. A layered layout
 * would be wider than any screen, and could reorder everything after one new edge.
 */
export function cellsFor({ cards, ties, previous = {} }: LayoutInput): Record<string, Cell> {
  const own = cards.filter(({ band }) => band === 'inside');
  const isFamiliar = own.filter(({ id }) => previous[id]?.band === 'inside').length >= LEAST_KNOWN * own.length;
  const known = isFamiliar ? cards.filter(({ id, band }) => previous[id]?.band === band) : [];
  const seats = seatsFor(
    cards,
    known.map(({ id }) => previous[id]!),
  );
  for (const { id } of known) {
    const { band, column, row } = previous[id]!;
    seats.find((seat) => seat.band === band && seat.column === column && seat.row === row)!.id = id;
  }
  const free = seats.filter(({ id }) => !id);
  for (const card of cards)
    if (!known.includes(card)) free.find(({ band, id }) => band === card.band && !id)!.id = card.id;
  anneal(seats, free, ties);
  return Object.fromEntries(seats.flatMap(({ id, band, column, row }) => (id ? [[id, { band, column, row }]] : [])));
}

/** A grid for each band, large enough for the cells that are kept. */
function seatsFor(cards: readonly Card[], kept: readonly Cell[]): Seat[] {
  const countOf = (band: Band): number => cards.filter((card) => card.band === band).length;
  const wanted = columnsFor(countOf('inside'));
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

/** Four columns are still readable beside the inspector. */
function columnsFor(count: number): number {
  if (count <= 4) return Math.min(count, 2);
  return count <= 9 ? 3 : Math.max(4, Math.round(Math.sqrt(count * 0.7)));
}
