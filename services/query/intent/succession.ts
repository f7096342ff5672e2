import { type Decision, isInForce } from '../../../contracts/decisions.ts';
import type { Pin } from '../../../contracts/pins.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { isSeen } from '../../../graph/intent/decisions.ts';
import { groupFollower } from '../../../graph/intent/groups.ts';

/** It reads no graph, so it can judge inside the update of the record, where no race gets past it. */
export interface Succession {
  isSameFeature(one: Pin | undefined, other: Pin | undefined): boolean;
  /** Why a decision for this feature cannot come into force in place of `replaces`. */
  obstacleTo(feature: Pin | undefined, replaces: string | undefined, seen: readonly Decision[]): string | undefined;
}

export async function successionIn(context: Context): Promise<Succession> {
  const follow = await groupFollower(context);
  const idOf = (pin: Pin | undefined): string | undefined => pin && (follow(pin).now?.id ?? pin.id);
  const isSameFeature: Succession['isSameFeature'] = (one, other) => idOf(one) === idOf(other);

  return {
    isSameFeature,
    obstacleTo(feature, replaces, seen) {
      const inForce = feature ? seen.filter((each) => isInForce(each) && isSameFeature(each.feature, feature)) : [];
      const ruling = inForce.map(({ id }) => id).join(' or ');
      const now = feature ? ` ${ruling || 'No decision'} is in force for ${idOf(feature)}.` : '';
      if (replaces === undefined) return ruling ? `it must name the decision that it replaces.${now}` : undefined;
      const former = seen.find(({ id }) => id === replaces);
      if (!former) return `no decision has the id ${JSON.stringify(replaces)}.${now}`;
      if (!isSameFeature(former.feature, feature))
        return `${replaces} is about ${idOf(former.feature) ?? 'no feature'}, and this about ${idOf(feature) ?? 'none'}.${now}`;
      return isInForce(former) ? undefined : `${replaces} is not in force, but ${former.status}.${now}`;
    },
  };
}

/** `change` gets the decisions that the caller sees, and gives those to add or to store anew. */
export async function updateDecisions(
  { call, repository, sight }: Context,
  change: (seen: Decision[]) => Decision[],
): Promise<void> {
  await call.store.records.update('decisions', repository.identity, (record) => {
    const all = record?.decisions ?? [];
    const changed = change(all.filter((decision) => isSeen(decision, sight)));
    return { decisions: [...new Map([...all, ...changed].map((decision) => [decision.id, decision])).values()] };
  });
}
