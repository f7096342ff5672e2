import type { SavedGroup } from '../../contracts/features.ts';
import { pathOfId } from '../../contracts/graph.ts';
import type { Context } from '../answers/context.ts';
import { distinct } from '../collections.ts';

/** The saved groups, with each member whose file or folder was moved in a commit at its present place. */
export async function afterMoves(context: Context, saved: readonly SavedGroup[]): Promise<readonly SavedGroup[]> {
  const { tree } = context;
  const isThere = (id: string): boolean =>
    id.endsWith('/') ? tree.folders.has(id.slice(0, -1)) : tree.file(pathOfId(id)) !== undefined;
  const named = saved.flatMap((group) => (group.level === 'feature' ? [...group.members, ...group.entryPoints] : []));
  // Reading the history can take seconds, so it waits until something is missing.
  if (named.every(isThere)) return saved;

  const { historyOf } = await import('../history/history.ts');
  const moves = [...(await historyOf(context)).files].flatMap(([to, { formerPaths }]) =>
    formerPaths.map((from) => ({ from, to })),
  );
  const claimed = new Set(named);
  const placesOf = (id: string): string[] => {
    if (isThere(id)) return [id];
    if (id.endsWith('/')) {
      const inside = moves.filter(({ from }) => from.startsWith(id));
      const isClaimedWithin = (from: string): boolean =>
        [...claimed].some(
          (other) => other.length > id.length && (other.endsWith('/') ? from.startsWith(other) : other === from),
        );
      const own = inside.filter(({ from }) => !isClaimedWithin(from)).map(({ to }) => to);
      return inside.length > 0 ? own : [id];
    }
    // Of two files that both once had the name, neither is picked.
    const [move, rival] = moves.filter(({ from }) => from === pathOfId(id));
    return [move && !rival ? move.to + id.slice(move.from.length) : id];
  };
  return saved.map((group) =>
    group.level === 'feature'
      ? {
          ...group,
          members: distinct(group.members.flatMap(placesOf)),
          entryPoints: group.entryPoints.flatMap(placesOf),
        }
      : group,
  );
}
