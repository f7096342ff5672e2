import type { GraphNode } from '../../../../contracts/graph.ts';
import type { Member } from '../../../../contracts/operations/reasoning/discover-feature.ts';
import type { Repository } from '../../../../contracts/repository.ts';
import type { Call } from '../../../../graph/answers/call.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { distinct } from '../../../../graph/collections.ts';
import { featuresOf } from '../../../../graph/features/features.ts';
import { bodyHash, bodyOf } from '../../../../graph/sources.ts';
import { Shelf } from '../shelf.ts';
import { featuresOn } from './verdict.ts';

/** What a person was shown, and may confirm. It is cached and no record: it changes no answer, and may vanish. */
export interface Proposal {
  description: string;
  members: (Standing & Pick<Member, 'id' | 'role'>)[];
}

/** All about a member that a confirmation depends on. */
export interface Standing {
  body: string;
  /** The declared and saved ones that claim it. */
  features: string[];
}

export function proposalsOf({ store }: Call, repository: Repository): Shelf<Proposal> {
  return new Shelf(store.derived(repository.id), 'proposals');
}

export async function standingsOf(context: Context, nodes: readonly GraphNode[]): Promise<Map<string, Standing>> {
  const [sources, grouping] = await Promise.all([
    context.graph.sources(distinct(nodes.map(({ path }) => path))),
    featuresOf(context),
  ]);
  return new Map(
    nodes.map((node) => {
      const named = featuresOn(grouping, node.id).filter(({ feature }) => feature.source !== 'derived');
      const body = bodyHash(bodyOf(node, sources.get(node.path)?.split('\n') ?? []));
      return [node.id, { body, features: named.map(({ feature }) => feature.id).sort() }];
    }),
  );
}
