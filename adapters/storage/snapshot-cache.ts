import type { Generation } from '../../contracts/repository.ts';
import type { Change } from './change.ts';

/** About how many characters or bytes of stored data each of a cache's two halves may hold unpacked. */
const HALF = 16 << 20;
/** What an entry costs beside its content, so that look-ups that find nothing count too. */
const ENTRY_COST = 100;

/** One kind of cached value. */
export interface Shelf<Value> {
  sizeOf(value: Value): number;
  /** Its keys are paths, and a value depends on that file's bytes alone. */
  isOfContent?: boolean;
  /** Its keys are paths, and a value depends on that file's links alone. */
  isOfLinks?: boolean;
  /** What a value is after a change. It must leave the value as it is. Without any of these three, a commit drops it. */
  patch?(change: Change, value: Value, key: string): Value;
}

export function listShelf<Item>(itemSize: number, patch?: Shelf<Item[]>['patch']): Shelf<Item[]> {
  return { sizeOf: (items) => items.length * itemSize, patch };
}

interface Entry {
  value?: unknown;
  loading?: Promise<void>;
}

interface Half {
  size: number;
  shelves: Map<Shelf<unknown>, Map<string, Entry>>;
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

  /** Drops the half that was not used lately. */
  shrink(): void {
    this.older = undefined;
  }

  /** The cache for the commit `next`, with what still holds of this one's, which is of `own`. */
  successor(own: Generation, next: Generation): SnapshotCache {
    if (next.changed?.since !== own.indexedAt) return new SnapshotCache(this.halfSize);
    const changed = new Set(next.changed.paths);
    return this.carried((shelf, path, entry) => (shelf.isOfContent && !changed.has(path) ? entry : undefined));
  }

  /** The cache for the commit that `change` leads to from this one's. */
  patched(change: Change): SnapshotCache {
    return this.carried((shelf, key, entry) => {
      if (shelf.patch) return { value: shelf.patch(change, entry.value, key) };
      return (shelf.isOfContent || shelf.isOfLinks) && !change.paths.has(key) ? entry : undefined;
    });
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
        if (earlier && !earlier.loading) newer.size += costOf(shelf, key, (entry = earlier).value);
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
            newer.size += costOf(shelf, missing[index]!, value);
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

  private carried(carry: (shelf: Shelf<unknown>, key: string, entry: Entry) => Entry | undefined): SnapshotCache {
    const carryHalf = ({ shelves }: Half, without?: Half): Half => {
      const half: Half = { size: 0, shelves: new Map() };
      for (const [shelf, entries] of shelves) {
        const kept = new Map<string, Entry>();
        for (const [key, entry] of entries) {
          const next = entry.loading || without?.shelves.get(shelf)?.has(key) ? undefined : carry(shelf, key, entry);
          if (!next) continue;
          kept.set(key, next);
          half.size += costOf(shelf, key, next.value);
        }
        half.shelves.set(shelf, kept);
      }
      return half;
    };
    const cache = new SnapshotCache(this.halfSize);
    cache.newer = carryHalf(this.newer);
    cache.older = this.older && carryHalf(this.older, cache.newer);
    return cache;
  }
}

function costOf(shelf: Shelf<unknown>, key: string, value: unknown): number {
  return shelf.sizeOf(value) + key.length + ENTRY_COST;
}
