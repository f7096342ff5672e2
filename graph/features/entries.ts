import { symbolId } from '../../contracts/graph.ts';
import { highestFirst } from '../analysis/centrality.ts';
import { fileGraphOf } from '../analysis/file-graph.ts';
import type { Context } from '../answers/context.ts';
import type { Group, Grouping } from './model.ts';

const MAX_USED = 8;

export async function addEntryPoints(context: Context, grouping: Grouping): Promise<void> {
  const users = new Map<Group, Map<string, number>>(grouping.features.map((feature) => [feature, new Map()]));
  for (const { from, to, names } of (await fileGraphOf(context)).links) {
    const inside = grouping.above(from, 'feature');
    for (const id of names.map((name) => symbolId(to, name))) {
      for (const feature of grouping.above(id, 'feature')) {
        if (!inside.includes(feature)) users.get(feature)!.set(id, (users.get(feature)!.get(id) ?? 0) + 1);
      }
    }
  }
  for (const [feature, counts] of users) {
    for (const id of [...highestFirst(counts).keys()].slice(0, MAX_USED))
      feature.entryPoints.push({ id, kind: 'used' });
  }
}
