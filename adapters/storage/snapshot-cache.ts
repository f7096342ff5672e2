import type { Generation } from '../../contracts/repository.ts';

/** About how many characters or bytes of stored data each of a cache's two halves may hold unpacked. */
const HALF = 16 << 20;
/** What an entry costs beside its content, so that look-ups that find nothing count too. */
const ENTRY_COST = 100;

/** One kind of cached value. */
export interface Shelf<Value> {
  sizeOf(value: Value): number;
  /** Its keys are paths, and a value depends on that file's bytes alone. */
  isOfContent?: boolean;
}

export function listShelf<Item>(itemSize: number): Shelf<Item[]> {
  return { sizeOf: (items) => items.length * itemSize };
}

interface Entry {
  value?: unknown;
  loading?: Promise<void>;
}

interface Half {
  size: number;
  shelves: Map<Shelf<never>, Map<string, Entry>>;
}

/**
 * What has been read from one commit. All reads of that commit share it, and share loads that are under way. When the
 * newer half is full it takes the older one's place, so what is in steady use is never dropped.
 */
export class SnapshotCache {
  private newer: Half = { size: 0, shelves: new Map() };
  private older?: Half;

  constructor(private readonly halfSize = HALF) {}

  get size(): number {
    return this.newer.size + (this.older?.size ?? 0);
  }

  /** The cache for the commit `next`, with what still holds of this one's, which is of `own`. */
  successor(own: Generation, next: Generation): SnapshotCache {
    const cache = new SnapshotCache(this.halfSize);
    if (next.changed?.since !== own.indexedAt) return cache;
    const changed = new Set(next.changed.paths);
    cache.newer = unchangedIn(this.newer, changed);
    cache.older = this.older && unchangedIn(this.older, changed);
    return cache;
  }

  async get<Value>(shelf: Shelf<Value>, key: string, load: () => Value | Promise<Value>): Promise<Value> {
    return (await this.getMany(shelf, [key], async () => [await load()])).get(key)!;
  }

  /** `load` gets the keys that are missing, and gives their values in the same order. */
  async getMany<Value>(
    shelf: Shelf<Value>,
    keys: readonly string[],
    load: (keys: string[]) => Promise<Value[]>,
  ): Promise<Map<string, Value>> {
    if (this.newer.size > this.halfSize) [this.older, this.newer] = [this.newer, { size: 0, shelves: new Map() }];
    const { newer, older } = this;
    if (!newer.shelves.has(shelf)) newer.shelves.set(shelf, new Map());
    const known = newer.shelves.get(shelf)!;
    const wanted = new Map<string, Entry>();
    const missing: string[] = [];
    for (const key of keys) {
      let entry = known.get(key);
      if (!entry) {
        const earlier = older?.shelves.get(shelf)?.get(key);
        // One that is still loading may fail, and would then be forgotten in the older half alone.
        if (earlier && !earlier.loading) newer.size += shelf.sizeOf((entry = earlier).value as Value) + ENTRY_COST;
        else missing.push(key);
        known.set(key, (entry ??= {}));
      }
      wanted.set(key, entry);
    }
    if (missing.length > 0) {
      const loading = load(missing).then(
        (values) => {
          for (const [index, value] of values.entries()) {
            Object.assign(wanted.get(missing[index]!)!, { value, loading: undefined });
            newer.size += shelf.sizeOf(value) + ENTRY_COST;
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

function unchangedIn(half: Half, changed: ReadonlySet<string>): Half {
  const kept: Half = { size: 0, shelves: new Map() };
  for (const [shelf, entries] of half.shelves) {
    if (!shelf.isOfContent) continue;
    const unchanged = new Map([...entries].filter(([path, { loading }]) => !loading && !changed.has(path)));
    for (const { value } of unchanged.values()) kept.size += shelf.sizeOf(value as never) + ENTRY_COST;
    kept.shelves.set(shelf, unchanged);
  }
  return kept;
}
