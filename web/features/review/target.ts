import type { Target } from '../../api/view.ts';

/** Where a review's subject shows in full. A decision that no feature holds is a subject of its own. */
export function targetOf(id: string): Target {
  return id.startsWith('D-')
    ? { screen: '/features', keys: { decision: id } }
    : { node: id, keys: { inspect: 'review' } };
}
