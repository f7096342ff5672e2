/** How many nodes a screen holds while their names stay readable, the node that stands for the rest included. */
export const ROOM = { whole: 20, scoped: 16, neighbours: 6, packages: 5, unfolded: 150 };

/** Enough to search through. A node still counts all that it stands for. */
export const MOST_LISTED = 1000;

/** Splits a ranking into what gets a node and what is folded. What is `pinned` always gets one. */
export function folded(
  ranked: readonly string[],
  room: number,
  pinned: readonly string[] = [],
): { shown: string[]; rest: string[] } {
  if (ranked.length <= room) return { shown: [...ranked], rest: [] };
  const first = [...ranked.filter((id) => pinned.includes(id)), ...ranked.filter((id) => !pinned.includes(id))];
  const chosen = new Set(first.slice(0, room - 1));
  return { shown: ranked.filter((id) => chosen.has(id)), rest: ranked.filter((id) => !chosen.has(id)) };
}
