import type { GroupLevel } from '../../../contracts/features.ts';
import { CODE_EDGE_TYPES, type GraphNode, pathOfId } from '../../../contracts/graph.ts';
import type { getProjectGraph, ProjectGraph } from '../../../contracts/operations/structure/features.ts';
import type { Context, InputOf } from '../../../graph/answers/context.ts';
import { listNote } from '../../../graph/answers/views.ts';
import { distinct } from '../../../graph/collections.ts';
import { featuresOf } from '../../../graph/features/features.ts';
import type { Grouping } from '../../../graph/features/model.ts';
import { aggregated, type Relation, relationsAt, tieOf, tiesWith } from '../../../graph/features/relations.ts';
import { breadcrumbOf, groupsFor, nameOf, select, type Selection } from '../../../graph/features/selection.ts';
import { inSourceOrder } from '../../../graph/nodes.ts';
import { lineReader } from '../../../graph/sources.ts';
import { type Summaries, summariesOf } from '../../../graph/summaries/summaries.ts';
import { groupPart, nodePart, relationView } from '../../../graph/features/views.ts';

type Nodes = ProjectGraph['nodes'];

/** One level of a selection. Only the nodes of one page are ever described. */
interface View {
  ids: string[];
  relations: readonly Relation[];
  describe(ids: string[]): Promise<Nodes>;
  notes?: string[];
}

interface Viewing {
  context: Context;
  grouping: Grouping;
  summaries: Summaries;
  selection: Selection | undefined;
}

const LISTED_DESCRIPTION = 160;
/** What the rest of an answer may take, beside one function's code. */
const BYTES_AROUND_CODE = 800;

export async function answerProjectGraph(
  context: Context,
  { level = 'feature', within }: InputOf<typeof getProjectGraph>,
): Promise<ProjectGraph> {
  const [grouping, summaries] = await Promise.all([featuresOf(context), summariesOf(context)]);
  const selection = within ? await select(context, grouping, within, 'system') : undefined;
  const viewing = { context, grouping, summaries, selection };
  const view = await (level === 'module'
    ? moduleView(viewing)
    : level === 'function' || level === 'source'
      ? symbolView(viewing, level)
      : groupView(viewing, level));

  const inside = new Set(view.ids);
  const endsInside = ({ from, to }: Relation): number => Number(inside.has(from)) + Number(inside.has(to));
  const relations = view.relations.filter(endsInside).sort((a, b) => endsInside(b) - endsInside(a));
  const window = context.pager.window([...view.ids, ...relations]);
  const items = [
    ...(await view.describe(window.filter((item) => typeof item === 'string'))),
    ...window
      .filter((item) => typeof item !== 'string')
      .map((relation) => ({ ...relationView(relation), ...(endsInside(relation) < 2 && { outside: true }) })),
  ];
  const above = selection ? breadcrumbOf(grouping, selection) : [];
  return context.answer(inside.size + relations.length, items, (shown) => ({
    revision: grouping.revision,
    level,
    ...(selection && { within: nameOf(selection) }),
    above,
    totals: { nodes: inside.size, relations: relations.length },
    nodes: shown.filter((item) => 'id' in item),
    relations: shown.filter((item) => 'from' in item),
    notes: view.notes ?? [],
  }));
}

async function groupView({ context, grouping, summaries, selection }: Viewing, level: GroupLevel): Promise<View> {
  const groups = selection ? groupsFor(grouping, selection, level) : grouping.at(level);
  const dangling = groups.flatMap(({ connects }) => connects.filter(({ to }) => !to).map(({ name }) => name));
  return {
    ids: groups.map(({ id }) => id),
    relations: await relationsAt(context, grouping, level),
    describe: async (ids) => ids.map((id) => groupPart(grouping.group(id)!, summaries, LISTED_DESCRIPTION)),
    notes: [
      ...(selection && groups.length === 0 ? ['It is not product code, and no feature claims it.'] : []),
      ...listNote('Declared connections that name no one feature', distinct(dangling)),
    ],
  };
}

async function moduleView(viewing: Viewing): Promise<View> {
  const { context, grouping, summaries } = viewing;
  const files = filesOf(viewing);
  const linesOf = (path: string): number => context.tree.file(path)!.lineCount;
  const ties = await tiesWith(context, grouping, files);
  return {
    ids: files.toSorted((a, b) => linesOf(b) - linesOf(a)),
    relations: aggregated(ties, (id) => (context.tree.file(pathOfId(id)) ? [pathOfId(id)] : [])),
    async describe(ids) {
      const nodes = new Map((await context.graph.nodesById(ids)).map((node) => [node.id, node]));
      return ids.map((id) => {
        const parent = grouping.featuresHolding(id)[0]?.id;
        return { ...nodePart(nodes.get(id)!, summaries, LISTED_DESCRIPTION), ...(parent && { parent }) };
      });
    },
  };
}

async function symbolView(viewing: Viewing, level: 'function' | 'source'): Promise<View> {
  const { context, summaries, selection } = viewing;
  const { graph, pager, sight } = context;
  const files = filesOf(viewing);
  const all = new Map((await graph.nodesInFiles(files)).map((node) => [node.id, node]));
  const stands = ({ id, type, parent, path }: GraphNode): boolean =>
    type !== 'File' && (parent === path || id === selection?.id || ['Function', 'Method', 'Class'].includes(type));
  const held = [...all.values()].filter((node) => stands(node) && (selection?.holds(node.id) ?? true));
  const ids = held.sort(inSourceOrder).map(({ id }) => id);
  const describe = (id: string): Nodes[number] => ({ ...nodePart(all.get(id)!, summaries, LISTED_DESCRIPTION), level });

  if (level === 'function') {
    const every = [...all.keys()];
    const [leaving, arriving] = await Promise.all([
      graph.edgesFrom(every, CODE_EDGE_TYPES),
      selection ? graph.edgesTo(every, CODE_EDGE_TYPES) : [],
    ]);
    const edges = [...leaving, ...arriving.filter(({ from }) => !all.has(from))];
    const symbolOf = (id: string): string[] => {
      let node = all.get(id);
      if (!node) return pathOfId(id) === id ? [] : [id];
      while (node && !stands(node)) node = all.get(node.parent ?? '');
      return node ? [node.id] : [];
    };
    return { ids, relations: aggregated(edges.map(tieOf), symbolOf), describe: async (page) => page.map(describe) };
  }
  const outer = new Set(ids);
  return {
    // The code of a class holds that of its methods.
    ids: ids.filter((id) => !outer.has(all.get(id)!.parent!)),
    relations: [],
    notes: sight.level === 'code' ? [] : ['Your access gives names and places, and no code.'],
    async describe(page) {
      const lineAt = await lineReader(graph, page.map(pathOfId));
      return page.map((id) => {
        const { path, start, end } = all.get(id)!;
        const lines: string[] = [];
        for (let line = start, room = pager.budget - BYTES_AROUND_CODE; line <= end; line++) {
          const text = lineAt(path, line);
          if (text === undefined) return describe(id);
          room -= Buffer.byteLength(text) + 1;
          lines.push(room < 0 ? `… get_source has the rest, from line ${line}` : text);
          if (room < 0) break;
        }
        return { ...describe(id), code: lines.join('\n') };
      });
    },
  };
}

function filesOf({ grouping, selection }: Viewing): readonly string[] {
  return selection?.files ?? distinct(grouping.systems.flatMap(({ files }) => files)).sort();
}
