import type { Edit } from '../../../graph/change/edits.ts';
import { groupBy } from '../../../graph/collections.ts';
import type { Goal } from '../../../graph/intent/goal.ts';
import { roleOf } from './roles.ts';
import { isNamedBy, isWiring, type Scope } from './scope.ts';

/** A file with so many tied changes is where the work is. */
const BUSY_FILE = 2;
/** Less than ties an edit, and more than any two texts share. */
const FAINT_SCORE = 0.2;

/**
 * Why an edit that nothing ties to the goal may belong to it all the same. Scope creep is an accusation, so it takes a
 * goal that says where the work lies, and an edit that lies elsewhere.
 */
export function doubtsOver(goal: Goal, { ties, relevance, isClear, isLocated }: Scope): (edit: Edit) => string | false {
  const tiedByFile = groupBy(
    [...ties.keys()].filter((edit) => edit.kind !== 'cosmetic' && !isWiring(edit)),
    ({ path }) => path,
  );
  const isExact =
    goal.paths.some(({ role }) => role === 'required') ||
    [...ties.keys()].some(({ id, path }) => roleOf(path) === 'code' && isNamedBy(goal, id));
  return (edit) => {
    if (!isClear && !isLocated) return 'the goal does not say where its work lies';
    if (isExact || ties.size === 0) return false;
    if ((tiedByFile.get(edit.path)?.length ?? 0) >= BUSY_FILE) return 'it lies among changes that are tied';
    const { score = 0, reason } = relevance.get(edit) ?? {};
    return score >= FAINT_SCORE && `only a faint tie: ${reason}`;
  };
}
