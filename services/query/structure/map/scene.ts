import type { GroupLevel } from '../../../../contracts/features.ts';
import { CODE_EDGE_TYPES, type GraphNode, packageNameOfId, pathOfId } from '../../../../contracts/graph.ts';
import { counted } from '../../../../contracts/operations/answer.ts';
import { totalOf } from '../../../../graph/analysis/file-graph.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { compareText, distinct, groupBy } from '../../../../graph/collections.ts';
import type { Grouping } from '../../../../graph/features/model.ts';
import {
  aggregated,
  declarationsIn,
  type Relation,
  tieOf,
  tiesOf,
  tiesWith,
} from '../../../../graph/features/relations.ts';
import { groupsFor, select, type Selection } from '../../../../graph/features/selection.ts';
import { filesOf, functionScope, type Level, scopeAt } from './scope.ts';

/** One level of one scope, before anything is folded. */
export interface Scene {
  scope: Selection | undefined;
  /** The ids of the scope's parts, the most important first. */
  parts: string[];
  ties: readonly Relation[];
  /** The parts that a file, symbol or feature is in. Outside the scope, those are its neighbours. */
  partsOf(id: string): readonly string[];
  notes: string[];
  /** The classes that stand for their methods too. */
  closed?: ReadonlySet<string>;
}

/** With more functions than this, classes hide their methods. */
const MOST_FLAT = 16;
const CALLABLE = new Set(['Function', 'Method', 'Class']);

export function sceneOf(
  context: Context,
  grouping: Grouping,
  selection: Selection | undefined,
  level: Level,
  isUnfolded: boolean,
): Promise<Scene> {
  if (level === 'source') return sourceScene(context, grouping, selection);
  if (level === 'function') return functionScene(context, grouping, selection, isUnfolded);
  return level === 'module'
    ? moduleScene(context, grouping, selection)
    : groupScene(context, grouping, selection, level);
}

async function groupScene(
  context: Context,
  grouping: Grouping,
  selection: Selection | undefined,
  level: GroupLevel,
): Promise<Scene> {
  const scope = await scopeAt(context, grouping, selection, level);
  const parts = (scope ? groupsFor(grouping, scope, level) : grouping.at(level)).map(({ id }) => id);
  const inside = new Set(parts);
  const neighbours = scope?.group?.level ?? level;
  const isLoose = selection && groupsFor(grouping, selection, level).length === 0;
  return {
    scope,
    parts,
    ties: [...(await tiesOf(context, grouping)), ...declarationsIn(grouping)],
    partsOf: (id) =>
      distinct(
        grouping
          .above(id, level)
          .map((group) => (inside.has(group.id) ? group : grouping.above(group.id, neighbours)[0]!).id),
      ),
    notes: isLoose ? [`${selection.name} is not product code, and no feature claims it.`] : [],
  };
}

async function moduleScene(context: Context, grouping: Grouping, selection: Selection | undefined): Promise<Scene> {
  const scope = await scopeAt(context, grouping, selection, 'module');
  const files = filesOf(grouping, scope);
  const inside = new Set(files);
  const neighbours = scope?.group?.level ?? 'feature';
  const linesOf = (path: string): number => context.tree.file(path)!.lineCount;
  // A feature may hold a part of a file. The rest of that file is in another, and so outside.
  const isInside = (id: string): boolean => inside.has(pathOfId(id)) && (scope?.holds(id) ?? true);
  const loose = scope?.level === 'folder' ? files : [];
  return {
    scope,
    parts: files.toSorted((a, b) => linesOf(b) - linesOf(a) || compareText(a, b)),
    ties: await (loose.length > 0 ? tiesWith(context, grouping, loose) : tiesOf(context, grouping)),
    partsOf: (id) => (isInside(id) ? [pathOfId(id)] : grouping.above(id, neighbours).map((group) => group.id)),
    notes: [],
  };
}

async function functionScene(
  context: Context,
  grouping: Grouping,
  selection: Selection | undefined,
  isFlat: boolean,
): Promise<Scene> {
  const { scope: wide, isNarrowed } = await functionScope(context, grouping, selection);
  const nodes = await context.graph.nodesInFiles(filesOf(grouping, wide));
  const all = new Map(nodes.map((node) => [node.id, node]));
  const children = groupBy(nodes, ({ parent }) => parent);
  const methodsOf = ({ id, type }: GraphNode): GraphNode[] =>
    type === 'Class' ? (children.get(id) ?? []).filter((child) => CALLABLE.has(child.type)) : [];
  const outermost = (node: GraphNode): GraphNode =>
    node.parent === node.path ? node : outermost(all.get(node.parent!)!);
  const symbols = nodes.filter(({ type }) => type !== 'File');
  const isHeld = (id: string | undefined): boolean => wide?.holds(id ?? '') ?? true;
  const top = symbols.filter(({ id, parent, path }) => isHeld(id) && (parent === path || !isHeld(parent)));
  const flat = [...top, ...top.flatMap(methodsOf)];

  // A class shows its methods, and a method its siblings, unless the whole file has room.
  const chosen = selection?.level === 'function' ? all.get(selection.id) : undefined;
  const showsAll = isFlat || flat.length <= MOST_FLAT || top.length <= 2;
  const owner = chosen && outermost(chosen);
  const isInClass = owner && !showsAll && methodsOf(owner).length > 0;
  const scope = isInClass ? await select(context, grouping, owner.id, 'feature') : wide;
  const shown = isInClass ? methodsOf(owner) : showsAll ? flat : top;

  const inside = new Set(shown.map(({ id }) => id));
  const partsOf = (id: string): string[] => {
    const start = all.get(id);
    if (!start) return context.tree.file(pathOfId(id)) ? [pathOfId(id)] : [];
    for (let node = start; node.parent; node = all.get(node.parent)!) if (inside.has(node.id)) return [node.id];
    return start.parent && !(isInClass && outermost(start) === owner) ? [outermost(start).id] : [];
  };
  const ties = await tiesAround(context, nodes);
  const degrees = new Map<string, number>();
  for (const { from, to } of aggregated(ties, partsOf))
    for (const id of [from, to]) degrees.set(id, (degrees.get(id) ?? 0) + 1);
  const weightOf = ({ id, start, end, type }: GraphNode): number =>
    Math.sqrt(end - start + 1) * (1 + Math.log1p(degrees.get(id) ?? 0)) * (CALLABLE.has(type) ? 1 : 0.3);
  return {
    scope,
    parts: shown.sort((a, b) => weightOf(b) - weightOf(a) || compareText(a.id, b.id)).map(({ id }) => id),
    ties,
    partsOf,
    notes: isNarrowed
      ? [`${selection?.name ?? 'The repository'} has too many functions for one map. These are of its main file.`]
      : [],
    closed: new Set(showsAll || isInClass ? [] : top.filter((node) => methodsOf(node).length > 0).map(({ id }) => id)),
  };
}

/** One symbol, between what uses it and what it uses. A file without symbols stands for itself. */
async function sourceScene(context: Context, grouping: Grouping, selection: Selection | undefined): Promise<Scene> {
  let scope = selection;
  if (selection?.level !== 'function') {
    const functions = await functionScene(context, grouping, selection, false);
    const id = functions.parts[0] ?? filesOf(grouping, functions.scope)[0];
    scope = id === undefined ? undefined : await select(context, grouping, id, 'feature');
  }
  if (!scope) return { scope, parts: [], ties: [], partsOf: () => [], notes: [] };
  const { id: own, name, files, holds } = scope;
  const sites = await context.graph.unresolvedByName([name]);
  const guesses = sites.reduce((sum, { lines }) => sum + lines.length, 0);
  const nodes = (await context.graph.nodesInFiles(files)).filter(({ id }) => holds(id));
  return {
    scope,
    parts: [own],
    ties: (await tiesAround(context, nodes)).filter((tie) => totalOf(tie) > tie.imports),
    partsOf: (id) => (holds(id) ? [own] : context.tree.file(pathOfId(id)) ? [id] : []),
    notes:
      guesses > 0
        ? [`Not listed: ${counted(guesses, 'unresolved use')} of the name ${name}, which may mean this one.`]
        : [],
  };
}

async function tiesAround({ graph }: Context, nodes: readonly GraphNode[]): Promise<Relation[]> {
  const ids = nodes.map(({ id }) => id);
  if (ids.length === 0) return [];
  const own = new Set(ids);
  const [leaving, arriving] = await Promise.all([
    graph.edgesFrom(ids, CODE_EDGE_TYPES),
    graph.edgesTo(ids, CODE_EDGE_TYPES),
  ]);
  return [...leaving.filter(({ to }) => !packageNameOfId(to)), ...arriving.filter(({ from }) => !own.has(from))].map(
    tieOf,
  );
}
