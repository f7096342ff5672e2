/** About how many characters or bytes of stored data may be held unpacked. */
const BUDGET = 24 << 20;
/** What an entry costs beside its content, so that look-ups that find nothing count too. */
const ENTRY_COST = 100;

/** One kind of cached value. */
export interface Shelf<Value> {
  sizeOf(value: Value): number;
}

export function listShelf<Item>(itemSize: number): Shelf<Item[]> {
  return { sizeOf: (items) => items.length * itemSize };
}

interface Entry {
  value?: unknown;
  loading?: Promise<void>;
}

/** What has been read from one commit. All reads of that commit share it, and share loads that are under way. */
export class SnapshotCache {
  size = 0;
  private readonly shelves = new Map<Shelf<never>, Map<string, Entry>>();

  async get<Value>(shelf: Shelf<Value>, key: string, load: () => Value | Promise<Value>): Promise<Value> {
    return (await this.getMany(shelf, [key], async () => [await load()])).get(key)!;
  }

  /** `load` gets the keys that are missing, and gives their values in the same order. */
  async getMany<Value>(
    shelf: Shelf<Value>,
    keys: readonly string[],
    load: (keys: string[]) => Promise<Value[]>,
  ): Promise<Map<string, Value>> {
    if (this.size > BUDGET) {
      this.shelves.clear();
      this.size = 0;
    }
    if (!this.shelves.has(shelf)) this.shelves.set(shelf, new Map());
    const known = this.shelves.get(shelf)!;
    const wanted = new Map<string, Entry>();
    const missing: string[] = [];
    for (const key of keys) {
      let entry = known.get(key);
      if (!entry) {
        known.set(key, (entry = {}));
        missing.push(key);
      }
      wanted.set(key, entry);
    }
    if (missing.length > 0) {
      const loading = load(missing).then(
        (values) => {
          for (const [index, value] of values.entries()) {
            Object.assign(wanted.get(missing[index]!)!, { value, loading: undefined });
            this.size += shelf.sizeOf(value) + ENTRY_COST;
          }
        },
        (error: unknown) => {
          for (const key of missing) known.delete(key);
          throw error;
        },
      );
      for (const key of missing) wanted.get(key)!.loading = loading;
    }

    const loads = new Set<Promise<void>>();
    for (const { loading } of wanted.values()) if (loading) loads.add(loading);
    if (loads.size > 0) await Promise.all(loads);
    const values = new Map<string, Value>();
    for (const [key, entry] of wanted) values.set(key, entry.value as Value);
    return values;
  }
}
