import { CodeatlasError } from '../../contracts/errors.ts';
import { type RawRecord, type Records, RECORDS_FORMAT } from '../../contracts/records.ts';
import { noteRemoval, REMOVABLE_KINDS } from '../../contracts/removals.ts';
import { pack } from './packing.ts';

export interface StoredRecord {
  format: number;
  /** JSON. */
  value: string;
}

/** Values are JSON. */
export interface Swap {
  kind: string;
  id: string;
  expected: string | undefined;
  value: string;
}

/** What a store must offer to keep records. */
export interface RecordTable {
  /** One result for each id, in order. */
  get(kind: string, ids: readonly string[]): Promise<(StoredRecord | undefined)[]>;
  list(kind: string, prefix: string): Promise<StoredRecord[]>;
  /** Durably stores `value` in the current format, or deletes without one, if the stored value is still `expected`. */
  swap(kind: string, id: string, expected: string | undefined, value: string | undefined): Promise<boolean>;
  /** All or none, of records that differ from each other. */
  swapAll(swaps: readonly Swap[]): Promise<boolean>;
  ids(kind: string): Promise<string[]>;
  size(without: readonly string[]): Promise<number>;
  snapshot(without: readonly string[]): Promise<RawRecord[]>;
}

/** Updates compare and swap, so no lock is held while the caller's code runs. */
export function recordsIn(table: RecordTable): Records {
  const records: Records = {
    async get(kind, id) {
      const [stored] = await table.get(kind, [id]);
      return stored && valueOf(stored);
    },
    async getMany(kind, ids) {
      const found = ids.length > 0 ? await table.get(kind, ids) : [];
      return new Map(found.flatMap((stored, index) => (stored ? [[ids[index]!, valueOf(stored)]] : [])));
    },
    list: async (kind, prefix = '') => (await table.list(kind, prefix)).map(valueOf),
    async update(kind, id, change) {
      for (;;) {
        const [stored] = await table.get(kind, [id]);
        const next = change(stored && valueOf(stored));
        const value = next === undefined ? undefined : pack(next);
        // It comes first, since it means nothing for as long as the record exists.
        if (stored && value === undefined && REMOVABLE_KINDS.includes(kind)) await noteRemoval(records, kind, id);
        if (await table.swap(kind, id, stored?.value, value)) return next;
      }
    },
    ids: (kind) => table.ids(kind),
    getRaw: async (kind, ids) =>
      (await table.get(kind, ids)).flatMap((stored, index) => (stored ? { kind, id: ids[index]!, ...stored } : [])),
    size: (without) => table.size(without),
    snapshot: (without) => table.snapshot(without),
    replaceAll: (replacements) =>
      table.swapAll(
        replacements.map(({ kind, id, before, after }) => ({
          kind,
          id,
          expected: before === undefined ? undefined : pack(before),
          value: pack(after),
        })),
      ),
  };
  return records;
}

function valueOf({ format, value }: StoredRecord): never {
  if (format > RECORDS_FORMAT) {
    const formats = `A record has format ${format}, and this Codeatlas knows ${RECORDS_FORMAT}`;
    throw new CodeatlasError('unavailable', `${formats}. Upgrade Codeatlas.`);
  }
  try {
    return JSON.parse(value) as never;
  } catch (error) {
    const advice = '`codeatlas backup create` names it and saves the rest; see docs/recovery.md';
    throw new CodeatlasError('unavailable', `A stored record is damaged. ${advice}.`, { cause: error });
  }
}
