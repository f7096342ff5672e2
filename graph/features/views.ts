import { type GraphEdge, type GraphNode, pathOfId } from '../../contracts/graph.ts';
import { anchorTexts } from '../../contracts/marks.ts';
import type { EntryView, Part, Proof, RelationView } from '../../contracts/operations/structure/shapes.ts';
import type { Context } from '../answers/context.ts';
import { oneLine, viewOf } from '../answers/views.ts';
import type { EntryPoint, Group } from './model.ts';
import type { Relation } from './relations.ts';
import { nodeMap } from '../nodes.ts';
import type { Summaries } from '../summaries/summaries.ts';

const MAX_DESCRIPTION = 300;

/** What somebody wrote about the group itself wins over a model's summary, and that over a quote from the docs. */
export function groupPart(group: Group, summaries: Summaries, longest = MAX_DESCRIPTION): Part {
  const { id, level, name, source, nameSource, parent, folder, files, lines, description } = group;
  const summary = summaries.get(id);
  const isWritten = description && description.source !== 'derived';
  const said = !isWritten && summary ? { text: summary.text, source: 'model' as const } : description;
  return {
    id,
    level,
    name,
    source,
    name_source: nameSource,
    ...(parent && { parent }),
    path: folder,
    files: files.length,
    lines,
    ...(said && { description: { ...said, text: oneLine(said.text, longest) } }),
    ...(nameSource === 'derived' && summary?.name && { model_name: oneLine(summary.name) }),
  };
}

export function nodePart(node: GraphNode, summaries: Summaries, longest = MAX_DESCRIPTION): Part {
  const { id, type, name, path, start, end, marks } = node;
  const said = (
    [
      [anchorTexts(marks, 'summary')[0], 'declared'],
      [viewOf(node).summary, 'derived'],
      [summaries.get(id)?.text, 'model'],
    ] as const
  ).find(([text]) => text);
  return {
    id,
    name,
    path,
    ...(type === 'File' ? { level: 'module' } : { level: 'function', parent: path, start, end }),
    files: 1,
    lines: end - start + 1,
    ...(said && { description: { text: oneLine(said[0]!, longest), source: said[1] } }),
  };
}

export function proofOf({ type, from, to, lines, evidence }: GraphEdge): Proof {
  return { type, from, to, path: pathOfId(from), lines, evidence };
}

export function relationView({ from, to, imports, calls, others, declared, example }: Relation): RelationView {
  const proof = example && proofOf({ ...example, lines: example.lines.slice(0, 1) });
  return { from, to, imports, calls, others, ...(declared && { declared }), ...(proof && { example: proof }) };
}

export async function entryViews(
  { graph }: Context,
  entries: readonly (EntryPoint & { line?: number })[],
): Promise<EntryView[]> {
  const unplaced = entries.filter(({ line }) => line === undefined).map(({ id }) => id);
  const nodes = await nodeMap(graph, unplaced);
  return entries.map(({ id, kind, label, line = nodes.get(id)?.start ?? 1 }) => ({
    id,
    kind,
    ...(label && { label: oneLine(label, 80) }),
    path: pathOfId(id),
    line,
  }));
}

/** How many entries of a side list to show: `usual` at the default budget, and none after the first page. */
export function roomFor({ pager }: Context, usual: number): number {
  return pager.offset > 0 ? 0 : Math.floor((usual * Math.max(0, pager.budget - 1000)) / 5000);
}
