import type { DiscoveredFeature } from '../../contracts/summaries.ts';
import { type Group, type Grouping, namedId } from '../features/model.ts';
import type { Summaries } from './summaries.ts';

/** What a model suggests as features among the files of these. A suggestion that somebody has since named is left out. */
export function discoveredAmong(
  features: readonly Group[],
  grouping: Grouping,
  summaries: Summaries,
): (DiscoveredFeature & { model: string })[] {
  const suggested = grouping.components.flatMap(({ id }) => {
    const summary = summaries.get(id);
    return summary?.discovered?.map((feature) => ({ ...feature, model: summary.model })) ?? [];
  });
  if (suggested.length === 0) return [];
  const files = new Set(features.flatMap((feature) => feature.files));
  return suggested.filter(
    ({ name, paths }) => !grouping.group(namedId('feature', name)) && paths.some((path) => files.has(path)),
  );
}
