import type { getMap, MapAnswer, MapEdge } from '../../../../contracts/operations/structure/map.ts';
import { totalOf } from '../../../../graph/analysis/file-graph.ts';
import type { Context, InputOf } from '../../../../graph/answers/context.ts';
import { distinct } from '../../../../graph/collections.ts';
import type { Relation } from '../../../../graph/features/relations.ts';
import { lastStep, visibleGroups } from '../../../../graph/features/saved.ts';
import { nameOf } from '../../../../graph/features/selection.ts';
import { gapNotes } from '../gaps.ts';
import { nodesIn } from './describe.ts';
import { type Drawing, drawingOf } from './drawing.ts';
import { churnOf, impactOf } from './overlays.ts';
import { trailOf } from './scope.ts';

const MOST_LINES_OF_CODE = 600;

export async function answerMap(context: Context, input: InputOf<typeof getMap>): Promise<MapAnswer> {
  const { call, repository, sight, header } = context;
  const drawing = await drawingOf(context, input);
  const { grouping, level, scope, selection } = drawing;
  const [nodes, record, gaps, code, ...wanted] = await Promise.all([
    nodesIn(context, drawing),
    call.store.records.get('grouping', repository.identity),
    gapNotes(context, scope?.files),
    level === 'source' ? codeOf(context, drawing) : undefined,
    input.churn ? churnOf(context, drawing) : undefined,
    input.impact_of ? impactOf(context, drawing, input.impact_of) : undefined,
  ]);
  const overlays = wanted.filter((overlay) => overlay !== undefined);
  const trails = [selection, scope].map((each) => (each ? trailOf(grouping, each) : []));
  return {
    repository: header,
    page: { total: nodes.length, offset: 0, count: nodes.length },
    revision: grouping.revision,
    level,
    ...(scope && { scope: nameOf(scope) }),
    trail: trails.reduce((a, b) => (b.length > a.length ? b : a)),
    nodes: nodes.map((node) => Object.assign(node, ...overlays.map(({ marks }) => marks.get(node.id)))),
    edges: drawing.relations.map(edgeOf),
    notes: [...drawing.notes, ...overlays.flatMap(({ notes }) => notes), ...gaps],
    ...Object.assign({}, ...overlays.map(({ fields }) => fields)),
    ...(code && { code }),
    edited: distinct(visibleGroups(record, sight).map(({ id }) => id)),
    can_undo: lastStep(record, sight) !== undefined,
  };
}

function edgeOf(relation: Relation): MapEdge {
  const { from, to, calls, imports, others, declared } = relation;
  const counts: MapEdge['counts'] = [
    { kind: 'call', count: calls },
    { kind: 'import', count: imports },
    { kind: 'reference', count: others },
  ];
  return {
    from,
    to,
    total: totalOf(relation),
    counts: counts.filter(({ count }) => count > 0),
    ...(declared && { declared }),
  };
}

async function codeOf({ graph, tree }: Context, { scope }: Drawing): Promise<MapAnswer['code']> {
  if (!scope?.node) return undefined;
  const { path, start, end } = scope.node;
  const { language } = tree.file(path)!;
  const lines = (await graph.sources([path])).get(path)?.split(/\r?\n/);
  return (
    lines && {
      path,
      language,
      start,
      text: lines.slice(start - 1, Math.min(end, start - 1 + MOST_LINES_OF_CODE)).join('\n'),
    }
  );
}
