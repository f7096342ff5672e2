import { MORE_OUTSIDE } from '../../../../contracts/map.ts';
import { counted } from '../../../../contracts/operations/answer.ts';
import type { MapAnswer, MapNode } from '../../../../contracts/operations/structure/map.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { compareText, groupBy } from '../../../../graph/collections.ts';
import { select } from '../../../../graph/features/selection.ts';
import { historyOf } from '../../../../graph/history/history.ts';
import { spreadOf } from '../../../../graph/impact.ts';
import type { Drawing } from './drawing.ts';

/** What is laid over a map. It moves no node. */
export interface Overlay {
  marks: ReadonlyMap<string, Pick<MapNode, 'churn' | 'impact'>>;
  fields: Pick<MapAnswer, 'co_changes' | 'impact'>;
  notes: string[];
}

const PAIRS_NAMED = 20;
const IMPACT_DEPTH = 3;

export async function churnOf(context: Context, { level, outside, nodesOf }: Drawing): Promise<Overlay> {
  if (level === 'function' || level === 'source')
    return { marks: new Map(), fields: {}, notes: ['Churn is known for whole files only.'] };
  const history = await historyOf(context);
  const files = [...history.files].flatMap(([path, file]) => nodesOf(path).map((id) => ({ id, file })));
  const marks = new Map(
    [...groupBy(files, ({ id }) => id)].map(([id, own]) => {
      const commits = new Set(own.flatMap(({ file }) => file.changes));
      const heat = [...commits].reduce((sum, { weight }) => sum + weight, 0);
      return [id, { churn: { changes: commits.size, heat: Number(heat.toFixed(2)) } }];
    }),
  );
  const links = history
    .coChanges()
    .flatMap(({ a, b, together }) =>
      nodesOf(a).flatMap((one) =>
        nodesOf(b).flatMap((other) =>
          one === other ? [] : { ends: [one, other].sort(compareText), pair: { a, b, together } },
        ),
      ),
    );
  const isOutside = (id: string): boolean => id === MORE_OUTSIDE || outside.shown.includes(id);
  const touching = links.filter(({ ends }) => !ends.every(isOutside));
  const co_changes = [...groupBy(touching, ({ ends }) => ends.join('\n')).values()]
    .map((all) => ({
      from: all[0]!.ends[0]!,
      to: all[0]!.ends[1]!,
      total: all.length,
      pairs: all.slice(0, PAIRS_NAMED).map(({ pair }) => pair),
    }))
    .sort((a, b) => b.total - a.total);
  return { marks, fields: { co_changes }, notes: history.gaps.map(({ text }) => text) };
}

/** It follows uses as get_impact does. */
export async function impactOf(context: Context, { grouping, nodesOf }: Drawing, target: string): Promise<Overlay> {
  const { files, holds } = await select(context, grouping, target, 'feature');
  const changed = (await context.graph.nodesInFiles(files)).filter(({ id }) => holds(id));
  const { reached, cut } = await spreadOf(context.graph, changed, [], IMPACT_DEPTH);
  const placed = reached.flatMap(({ id, distance }) => nodesOf(id).map((node) => ({ node, distance })));
  const marks = new Map(
    [...groupBy(placed, ({ node }) => node)].map(([id, own]) => [
      id,
      {
        impact: {
          distance: own.reduce((least, { distance }) => Math.min(least, distance), Infinity),
          reached: own.length,
        },
      },
    ]),
  );
  const elsewhere = reached.filter(({ id }) => nodesOf(id).length === 0).length;
  return {
    marks,
    fields: { impact: { depth: IMPACT_DEPTH, reached: reached.length, elsewhere } },
    notes:
      cut > 0 ? [`The users of ${counted(cut, 'reached symbol')} were not followed, so the impact may be wider.`] : [],
  };
}
