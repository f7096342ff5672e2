/** Works through `items`, so many at once. It ends only when no work is under way, also after a failure. */
export async function forEachAtOnce<Item>(
  items: readonly Item[],
  count: number,
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  const remaining = items.values();
  const lanes = Array.from({ length: count }, async () => {
    for (const item of remaining) await work(item);
  });
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
}
