import { stripVTControlCharacters } from 'node:util';
import widthOf from 'string-width';
import { expect, test } from 'vitest';
import { getDashboard } from '../../contracts/operations/briefs/get-dashboard.ts';
import { frameOf } from './layout.ts';

const AWKWARD = 'src/注文/\x1b]0;title\x07\u202E\n👩‍💻/a-rather-long-folder/orders.ts';
const at = '2024-05-01T10:00:00Z';
const dashboard = {
  graph: {
    repository: { name: 'shop', branch: 'main\x9b2J', fresh: false, stale_reason: `cannot read ${AWKWARD}` },
    indexed_at: at,
    files: { indexed: 3, partial: 0, skipped: 0 },
    languages: { typescript: 3 },
    nodes: { File: 3, Function: 9 },
    edges: { CALLS: 4 },
    unresolved: { calls: 0, imports: 0 },
    top_files: Array.from({ length: 6 }, (_, uses) => ({ path: AWKWARD, used_by: 2, uses })),
    top_symbols: [{ id: `${AWKWARD}::place`, path: AWKWARD, line: 1, used_by: 2 }],
  },
  repository_count: 1,
  repositories: [],
  tools: [],
  calls: [
    {
      at,
      tool: 'who_calls',
      outcome: 'ok',
      milliseconds: 3,
      bytes: 420,
      first: AWKWARD,
      files: { count: 2, bytes: 9000 },
    },
  ],
};
const frame = (columns, rows, { scroll = 0, hasColour = false } = {}) =>
  frameOf({ dashboard, scroll }, { columns, rows, hasColour });

test.each([
  [1, 1],
  [12, 5],
  [33, 20],
  [80, 24],
  [200, 60],
])('a window of %i by %i is filled and never passed', (columns, rows) => {
  const [plain, coloured] = [false, true].map((hasColour) => frame(columns, rows, { hasColour }).rows);
  expect(plain).toHaveLength(rows);
  for (const row of plain) expect(widthOf(row)).toBeLessThanOrEqual(columns);
  expect(plain.join('')).not.toMatch(/[\p{Cc}\u202E]/u);
  expect(coloured.map((row) => stripVTControlCharacters(row).trimEnd())).toEqual(plain.map((row) => row.trimEnd()));
});

test('a narrow window keeps freshness and the sizes, and scrolls to its end', () => {
  const { rows, scroll } = frame(36, 12, { scroll: Infinity });
  expect(rows[0]).toMatch(/^NOT FRESH {2}shop/);
  expect(rows.at(-2)).toMatch(/^who_calls +420 B +9.0 kB in 2$/);
  expect(frame(36, 12, { scroll: scroll + 1 }).scroll).toBe(scroll);
});

test('what was fresh is not called so while no news comes', () => {
  const fresh = { ...dashboard, graph: { ...dashboard.graph, repository: { name: 'shop', fresh: true } } };
  const head = (status) => frameOf({ dashboard: fresh, status, scroll: 0 }, { columns: 80, rows: 24 }).rows[0];
  expect(head()).toMatch(/^fresh {2}shop/);
  expect(head({ text: 'down', isProblem: true })).toMatch(/^NOT LIVE {2}shop/);
});

test('the snapshot holds no control character either', () => {
  expect(getDashboard.render(dashboard)).not.toMatch(/[^\P{Cc}\n]|\u202E/u);
});
