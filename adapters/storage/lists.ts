import { groupBy } from '../../contracts/group-by.ts';

/** For each key, its items. Items with other keys are left out. */
export function groupedBy<Item>(
  keys: readonly string[],
  items: readonly Item[],
  keyOf: (item: Item) => string,
): Item[][] {
  const groups = groupBy(items, keyOf);
  return keys.map((key) => groups.get(key) ?? []);
}

/** Several times faster than `flatMap`, which shows in warm answers. */
export function gather<Key, Item>(keys: Iterable<Key>, find: (key: Key) => readonly Item[] | undefined): Item[] {
  const items: Item[] = [];
  for (const key of keys) for (const item of find(key) ?? []) items.push(item);
  return items;
}
