import { LRUCache } from 'lru-cache';
import { packageId, packageNameOfId, pathOfId } from '../../../../contracts/graph.ts';
import { MORE_INSIDE, MORE_OUTSIDE } from '../../../../contracts/map.ts';
import type { MapView } from '../../../../contracts/operations/structure/map.ts';
import { fileGraphOf, totalOf } from '../../../../graph/analysis/file-graph.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { compareText, distinct } from '../../../../graph/collections.ts';
import { featuresOf } from '../../../../graph/features/features.ts';
import type { Grouping } from '../../../../graph/features/model.ts';
import { aggregated, type Relation, tieOf } from '../../../../graph/features/relations.ts';
import { select, type Selection } from '../../../../graph/features/selection.ts';
import { isTestPath } from '../../../../graph/search/path-roles.ts';
import { standardPackageTest } from '../standard-packages.ts';
import { folded, ROOM } from './fold.ts';
import { type Scene, sceneOf } from './scene.ts';
import { type Level, openingLevel } from './scope.ts';

/** A scene, folded to fit a screen. It is shared between calls, and holds no reader. */
export interface Drawing extends Scene {
  grouping: Grouping;
  level: Level;
  selection: Selection | undefined;
  inside: { shown: string[]; rest: string[] };
  outside: { shown: string[]; rest: string[] };
  /** Between nodes. Each has an end inside. */
  relations: Relation[];
  /** The nodes that stand for a file, symbol, feature or package. */
  nodesOf(id: string): string[];
}

const MOST_KEPT = 32;
const MOST_NEIGHBOURS_OF_SOURCE = 80;
/** A grouping lasts as long as the graph, the sight and the saved groups stay the same. */
const kept = new WeakMap<Grouping, LRUCache<string, Drawing>>();

export async function drawingOf(context: Context, view: MapView): Promise<Drawing> {
  const grouping = await featuresOf(context);
  const selection = view.within ? await select(context, grouping, view.within, 'system') : undefined;
  const level = view.level ?? openingLevel(grouping, selection);
  const known = kept.get(grouping) ?? kept.set(grouping, new LRUCache({ max: MOST_KEPT })).get(grouping)!;
  const key = JSON.stringify([level, selection?.id, !view.packages, !view.unfolded]);
  const drawing = known.get(key) ?? (await draw(context, grouping, selection, level, view));
  known.set(key, drawing);
  return drawing;
}

async function draw(
  context: Context,
  grouping: Grouping,
  selection: Selection | undefined,
  level: Level,
  { packages, unfolded = false }: MapView,
): Promise<Drawing> {
  const scene = await sceneOf(context, grouping, selection, level, unfolded);
  const parts = new Set(scene.parts);
  const partsOf = (id: string): readonly string[] => (packageNameOfId(id) ? [id] : scene.partsOf(id));
  const isOfFiles = level !== 'function' && level !== 'source';
  const ties = [
    ...scene.ties.filter(({ to }) => !packageNameOfId(to)),
    ...(packages && isOfFiles ? await packageTies(context) : []),
  ];

  const strengths = new Map<string, number>();
  for (const relation of aggregated(ties, partsOf)) {
    const { from, to, declared } = relation;
    if (parts.has(from) === parts.has(to)) continue;
    const neighbour = parts.has(from) ? to : from;
    strengths.set(neighbour, (strengths.get(neighbour) ?? 0) + (declared ? Infinity : totalOf(relation)));
  }
  const isTest = (id: string): number => Number(!grouping.group(id) && isTestPath(pathOfId(id)));
  const ranked = [...strengths]
    .sort(([a, one], [b, other]) => isTest(a) - isTest(b) || other - one || compareText(a, b))
    .map(([id]) => id);

  const room = unfolded ? ROOM.unfolded : ranked.some((id) => !packageNameOfId(id)) ? ROOM.scoped : ROOM.whole;
  const inside = folded(scene.parts, room, selection ? partsOf(selection.id) : []);
  const neighbours = folded(
    ranked.filter((id) => !packageNameOfId(id)),
    level === 'source' ? MOST_NEIGHBOURS_OF_SOURCE : ROOM.neighbours * (unfolded ? 4 : 1),
  );
  const imported = folded(ranked.filter(packageNameOfId), ROOM.packages * (unfolded ? 4 : 1));
  const outside = { shown: [...neighbours.shown, ...imported.shown], rest: [...neighbours.rest, ...imported.rest] };

  const nodes = new Map([
    ...[...inside.shown, ...outside.shown].map((id) => [id, id] as const),
    ...inside.rest.map((id) => [id, MORE_INSIDE] as const),
    ...outside.rest.map((id) => [id, MORE_OUTSIDE] as const),
  ]);
  const nodesOf = (id: string): string[] => distinct(partsOf(id).flatMap((part) => nodes.get(part) ?? []));
  const isInside = (id: string): boolean => id === MORE_INSIDE || parts.has(id);
  const relations = aggregated(ties, nodesOf).filter(({ from, to }) => isInside(from) || isInside(to));
  return { ...scene, ties, grouping, level, selection, inside, outside, relations, nodesOf };
}

async function packageTies(context: Context): Promise<Relation[]> {
  const isStandard = await standardPackageTest();
  const names = (await fileGraphOf(context)).packages.map(([name]) => name).filter((name) => !isStandard(name));
  return names.length > 0 ? (await context.graph.edgesTo(names.map(packageId), ['IMPORTS'])).map(tieOf) : [];
}
