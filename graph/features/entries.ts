import { symbolId } from '../../contracts/graph.ts';
import { highestFirst } from '../analysis/centrality.ts';
import { entryPointsOf } from '../analysis/entry-points.ts';
import { fileGraphOf } from '../analysis/file-graph.ts';
import type { Context } from '../answers/context.ts';
import type { Group, Grouping } from './model.ts';

const MAX_USED = 8;
/** A type or constant is a lesser way in than a call. */
const WEIGHT_OF_A_MENTION = 0.1;

/** After those that were saved: the repository's own entry points, and then what other features use most. */
export async function addEntryPoints(context: Context, grouping: Grouping): Promise<void> {
  const [entries, { links }] = await Promise.all([entryPointsOf(context), fileGraphOf(context)]);
  for (const { id, kind, label } of entries) {
    for (const feature of grouping.above(id, 'feature')) feature.entryPoints.push({ id, kind, label });
  }
  const scores = new Map<Group, Map<string, number>>(grouping.features.map((feature) => [feature, new Map()]));
  for (const { from, to, names, called } of links) {
    const inside = grouping.featuresHolding(from);
    names.forEach((name, place) => {
      const id = symbolId(to, name);
      for (const feature of grouping.featuresHolding(id)) {
        if (inside.includes(feature)) continue;
        const own = scores.get(feature)!;
        own.set(id, (own.get(id) ?? 0) + (place < called ? 1 : WEIGHT_OF_A_MENTION));
      }
    });
  }
  for (const [{ entryPoints }, own] of scores) {
    const known = new Set(entryPoints.map(({ id }) => id));
    const used = [...highestFirst(own).keys()].filter((id) => !known.has(id));
    for (const id of used.slice(0, MAX_USED)) entryPoints.push({ id, kind: 'used' });
  }
}
