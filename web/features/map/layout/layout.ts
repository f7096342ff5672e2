import { cellsFor } from './cells.ts';
import type { Band, Box, Layout, LayoutInput } from './model.ts';
import { routesFor } from './routes.ts';

const BANDS: Band[] = ['above', 'inside', 'below', 'packages'];
const BAND_PITCH = { x: 204, y: 64 };
const BAND_GAP = 24;
const MARGIN = 12;

/** The same input always gives the same layout, and a card that has a previous cell keeps it. */
export function layOut(input: LayoutInput): Layout {
  const { cards, ties, pitch } = input;
  const cells = cellsFor(input);
  const bands = BANDS.flatMap((band) => {
    const own = cards.filter(({ id }) => cells[id]!.band === band);
    const used = (key: 'column' | 'row'): number[] =>
      [...new Set(own.map(({ id }) => cells[id]![key]))].sort((a, b) => a - b);
    const step = band === 'inside' ? pitch : BAND_PITCH;
    const [columns, rows] = [used('column'), used('row')];
    return own.length > 0 ? { band, own, step, columns, rows, width: columns.length * step.x } : [];
  });
  const width = Math.max(0, ...bands.map((band) => band.width)) + 2 * MARGIN;

  const boxes: Record<string, Box> = {};
  let frame: Box = { x: 0, y: 0, width: 0, height: 0 };
  let top = MARGIN;
  for (const { band, own, step, columns, rows, width: span } of bands) {
    const left = (width - span) / 2;
    for (const { id, width, height } of own) {
      const { column, row } = cells[id]!;
      const x = left + (columns.indexOf(column) + 0.5) * step.x - width / 2;
      const y = top + (rows.indexOf(row) + 0.5) * step.y - height / 2;
      boxes[id] = { x: Math.round(x), y: Math.round(y), width, height };
    }
    if (band === 'inside') frame = { x: left - 4, y: top + 2, width: span + 8, height: rows.length * step.y - 4 };
    top += rows.length * step.y + BAND_GAP;
  }
  return { width, height: top - BAND_GAP + MARGIN, cells, boxes, frame, routes: routesFor(ties, boxes) };
}
