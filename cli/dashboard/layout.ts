import {
  cellText,
  type Dashboard,
  type Panel,
  panelsOf,
  summaryLines,
} from '../../contracts/operations/briefs/get-dashboard.ts';
import { cut, padded, widthOf } from './width.ts';

export interface View {
  dashboard?: Dashboard;
  /** What is going on, or what went wrong. */
  status?: { text: string; isProblem?: true };
  /** The first row of the panels that shows. */
  scroll: number;
}

export interface Window {
  columns: number;
  rows: number;
  hasColour: boolean;
}

const GUTTER = 3;
const CELL_GAP = 2;
const NARROWEST_TEXT = 16;
const FEWEST_ROWS = 3;
const STYLES = { title: '1;36', strong: '1', faint: '2', good: '32', bad: '1;31' };

type Paint = (style: keyof typeof STYLES, text: string) => string;

/** Exactly the window's rows, none wider than it. `scroll` is the view's, brought within reach. */
export function frameOf({ dashboard, status, ...view }: View, window: Window): { rows: string[]; scroll: number } {
  const { columns } = window;
  const paint: Paint = (style, text) => (window.hasColour && text ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text);
  const top = dashboard ? headOf(dashboard, !status?.isProblem, columns, paint) : [];
  const room = Math.max(0, window.rows - top.length - 1);
  const panels = dashboard ? panelsOf(dashboard, clockOf) : [];

  // Lists get shorter until all fits. Past that, they are whole and the view scrolls.
  const whole = bodyOf(panels, Infinity, columns, paint);
  let body = whole;
  const longest = Math.max(0, ...panels.map(({ rows }) => rows.length));
  for (let most = Math.min(room, longest); body.length > room && most >= FEWEST_ROWS && view.scroll === 0; most--) {
    body = bodyOf(panels, most, columns, paint);
  }
  const scroll = Math.max(0, Math.min(view.scroll, whole.length - room));
  const keys = [
    'q quit',
    whole.length > room && '↑↓ scroll',
    (dashboard?.repository_count ?? 0) > 1 && '←→ repository',
  ];
  const foot = status
    ? paint(status.isProblem ? 'bad' : 'strong', cut(cellText(status.text), columns))
    : paint('faint', cut(keys.filter(Boolean).join('  '), columns));
  const shown = Array.from({ length: room }, (_, row) => body[scroll + row] ?? '');
  return { rows: [...top, ...shown, foot].slice(0, window.rows), scroll };
}

function headOf(dashboard: Dashboard, isLive: boolean, columns: number, paint: Paint): string[] {
  const [first, ...rest] = summaryLines(dashboard).map(cellText);
  const { graph } = dashboard;
  const others = rest.map((line) => paint('faint', cut(line, columns)));
  if (!graph) return [cut(first!, columns)];
  // Freshness comes first here, so that no window is too narrow for it.
  const { fresh, stale_reason } = graph.repository;
  const state = cut(!fresh ? 'NOT FRESH' : isLive ? 'fresh' : 'NOT LIVE', columns);
  const what = first!.slice(0, first!.lastIndexOf(fresh ? ', fresh' : ', NOT FRESH:'));
  const line =
    paint(fresh && isLive ? 'good' : 'bad', state) +
    paint('strong', cut(`  ${what}, indexed ${clockOf(graph.indexed_at)}`, columns - state.length));
  return [line, ...(fresh ? [] : [paint('bad', cut(cellText(stale_reason ?? ''), columns))]), ...others];
}

/** Panels stand side by side for as long as they fit whole. */
function bodyOf(panels: readonly Panel[], mostRows: number, columns: number, paint: Paint): string[] {
  const bands: { lines: string[]; width: number }[] = [];
  for (const panel of panels) {
    const lines = panelLines(panel, mostRows, columns, paint);
    const width = Math.max(...lines.map((line) => widthOf(line)));
    const band = bands.at(-1);
    if (!band || band.width + GUTTER + width > columns) {
      bands.push({ lines, width });
      continue;
    }
    const start = band.width + GUTTER;
    const height = Math.max(band.lines.length, lines.length);
    band.lines = Array.from({ length: height }, (_, row) =>
      (padded(band.lines[row] ?? '', start) + (lines[row] ?? '')).trimEnd(),
    );
    band.width = start + width;
  }
  return bands.flatMap(({ lines }) => ['', ...lines]);
}

function panelLines(
  { title, columns: kinds, head, rows, foot }: Panel,
  mostRows: number,
  room: number,
  paint: Paint,
): string[] {
  const heading = paint('title', cut(title, room));
  if (rows.length === 0) return [heading, paint('faint', cut('none', room))];
  const table = [...(head ? [head] : []), ...rows.slice(0, mostRows)].map((row) => row.map(cellText));
  const columns = [...kinds].map((kind, place) => ({
    place,
    isText: /l/i.test(kind),
    isOptional: /[LR]/.test(kind),
    width: Math.max(...table.map((row) => widthOf(row[place]!))),
  }));
  const excess = (): number => columns.reduce((sum, { width }) => sum + width + CELL_GAP, -CELL_GAP) - room;
  while (excess() > 0) {
    const [widest] = columns.filter(({ isText }) => isText).sort((a, b) => b.width - a.width);
    const spare = columns.findLastIndex(({ isOptional }) => isOptional);
    if (widest!.width - excess() >= NARROWEST_TEXT + 8 || spare < 0) {
      widest!.width = Math.max(widest!.width - excess(), 4);
      break;
    }
    columns.splice(spare, 1);
  }
  const lines = table.map((row) => {
    const cells = columns.map(({ place, isText, width }) => {
      const text = shortened(row[place]!, width);
      return isText ? padded(text, width) : padded('', width - widthOf(text)) + text;
    });
    return cut(cells.join(' '.repeat(CELL_GAP)).trimEnd(), room);
  });
  const more =
    rows.length > mostRows ? paint('faint', cut(` +${rows.length - mostRows}`, room - widthOf(heading))) : '';
  return [
    heading + more,
    ...lines.map((line, row) => (head && row === 0 ? paint('faint', line) : line)),
    ...(foot ? [cut(foot, room)] : []),
  ];
}

/** A path says most at its end. */
function shortened(text: string, width: number): string {
  return cut(text, width, text.includes('/'));
}

/** A time that does not move, so that nothing is drawn while nothing happens. */
function clockOf(at: string): string {
  const date = new Date(at);
  const time = date.toTimeString().slice(0, 8);
  return date.toDateString() === new Date().toDateString()
    ? time
    : `${date.toDateString().slice(4, 10)} ${time.slice(0, 5)}`;
}
