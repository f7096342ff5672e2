import { CODE_EDGE_TYPES, type GraphEdge, KEY_EDGE_TYPES, pathOfId } from '../../contracts/graph.ts';
import { inProofOrder } from '../analysis/file-graph.ts';
import type { Context } from '../answers/context.ts';
import { featuresOf } from '../features/features.ts';
import { edgesBetween } from '../features/relations.ts';
import { select, type Selection, selectionOf } from '../features/selection.ts';
import { isGroup, type Place } from './pins.ts';

/** Every edge from one place, or anything in it, to another. The most telling come first. */
export async function edgesAcross(context: Context, from: Place, to: Place): Promise<GraphEdge[]> {
  const source = await selectionAt(context, from);
  if (to.path) return edgesBetween(context, source, await selectionAt(context, to));
  const edges = await context.graph.edgesTo([to.id], [...CODE_EDGE_TYPES, ...KEY_EDGE_TYPES]);
  return edges.filter((edge) => source.holds(edge.from)).sort(inProofOrder);
}

export async function selectionAt(context: Context, { id, name, type, path }: Place): Promise<Selection> {
  if (type === 'File') return { id, name, level: 'module', files: [path], holds: (each) => pathOfId(each) === id };
  if (type !== 'Directory' && !isGroup({ type }))
    return { id, name, level: 'function', files: [path], holds: (each) => `${each}.`.startsWith(`${id}.`) };
  const grouping = await featuresOf(context);
  return type === 'Directory'
    ? select(context, grouping, `${id}/`, 'feature')
    : selectionOf(grouping, grouping.group(id)!);
}
