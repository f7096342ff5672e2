import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holds } from './geometry.ts';
import { layoutInputOf } from './input.ts';
import { layOut } from './layout.ts';

const SEEDED = { seed: 7, numRuns: 20 };

const node = (id, lines, place = 'inside') => ({ id, name: id, level: 'module', place, lines });
const drawings = fc
  .record({
    sizes: fc.array(fc.integer({ min: 1, max: 5000 }), { minLength: 1, maxLength: 19, size: 'max' }),
    neighbours: fc.nat(6),
    pairs: fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 120, size: 'max' }),
  })
  .map(({ sizes, neighbours, pairs }) => {
    const nodes = [
      ...sizes.map((lines, at) => node(`n${at}`, lines)),
      ...Array.from({ length: neighbours }, (_, at) => node(`o${at}`, 1, 'outside')),
    ];
    const ends = pairs
      .map(([a, b]) => [nodes[a % sizes.length].id, nodes[b % nodes.length].id])
      .filter(([a, b]) => a !== b);
    const edges = [...new Map(ends.map(([from, to], at) => [`${from} ${to}`, { from, to, total: 200 - at }])).values()];
    return { nodes, edges, links: [] };
  });

/** Points along a path of lines, quadratic corners and cubic curves. */
function pointsOn(path) {
  let last;
  return [...path.matchAll(/[MLQC]([^MLQC]+)/g)].flatMap(([, numbers]) => {
    const handles = [...(last ? [last] : []), ...numbers.split(' ').map((pair) => pair.split(',').map(Number))];
    last = handles.at(-1);
    return Array.from({ length: 41 }, (_, step) => {
      let points = handles;
      while (points.length > 1)
        points = points
          .slice(1)
          .map((point, at) => point.map((value, axis) => points[at][axis] + ((value - points[at][axis]) * step) / 40));
      return { x: points[0][0], y: points[0][1] };
    });
  });
}

test('each card has a cell of its own, no line passes behind one, and few lines are drawn at rest', () => {
  fc.assert(
    fc.property(drawings, (drawing) => {
      const input = layoutInputOf(drawing);
      const { cells, boxes, routes } = layOut(input);
      expect(new Set(Object.values(cells).map((cell) => JSON.stringify(cell))).size).toBe(drawing.nodes.length);
      const points = routes.flatMap(({ line }) => pointsOn(line));
      expect(
        points.filter(
          (point) => Number.isNaN(point.x + point.y) || Object.values(boxes).some((box) => holds(box, point, -1)),
        ),
      ).toEqual([]);
      expect(input.ties.filter(({ isMain }) => isMain).length).toBeLessThanOrEqual(
        Math.max(12, Math.ceil(1.2 * drawing.nodes.length)),
      );
    }),
    SEEDED,
  );
});

test('a new card with edges to all others takes no other card out of its cell', () => {
  fc.assert(
    fc.property(
      drawings.filter(({ nodes }) => nodes[1]?.place === 'inside'),
      (drawing) => {
        const own = drawing.nodes.filter(({ place }) => place === 'inside');
        const { cells } = layOut(layoutInputOf(drawing));
        const edges = [...own.map(({ id }) => ({ from: 'new', to: id, total: 999 })), ...drawing.edges];
        const after = layOut({
          ...layoutInputOf({ nodes: [node('new', 9000), ...drawing.nodes], edges, links: [] }),
          previous: cells,
        });
        expect(own.map(({ id }) => after.cells[id])).toEqual(own.map(({ id }) => cells[id]));
      },
    ),
    SEEDED,
  );
});

test('a chain runs downwards', () => {
  const edges = [
    { from: 'c', to: 'a', total: 1 },
    { from: 'a', to: 'b', total: 1 },
  ];
  const { boxes } = layOut(layoutInputOf({ nodes: ['a', 'b', 'c'].map((id) => node(id, 1)), edges, links: [] }));
  expect([boxes.c.y <= boxes.a.y, boxes.a.y <= boxes.b.y, boxes.c.y < boxes.b.y]).toEqual([true, true, true]);
});
