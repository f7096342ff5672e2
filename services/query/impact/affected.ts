import { pathOfId } from '../../../contracts/graph.ts';
import type { Affected } from '../../../contracts/operations/get-impact.ts';
import type { Reach } from '../../../graph/impact.ts';

/** A reach as answers show it, with its whole route. */
export function affectedOf(reach: Reach): Affected {
  const route: Affected['route'] = [];
  for (let step: Reach | undefined = reach; step; step = step.next)
    route.push({
      type: step.type,
      to: step.to,
      ...(step.via && { via: step.via }),
      ...(step.alias && { alias: true }),
    });
  const { id, line, distance, evidence } = reach;
  return { id, path: pathOfId(id), line, distance, evidence, route };
}
