/**
 * The value of each kind of record, by the kind's name. The file that defines a kind adds it here:
 *
 *     declare module './records.ts' {
 *       interface RecordKinds {
 *         job: Job;
 *       }
 *     }
 */
export interface RecordKinds {}

export type RecordKind = keyof RecordKinds;

/** Raise it, with a migration, when stored records change their shape. A store refuses records of a later format. */
export const RECORDS_FORMAT = 1;

/**
 * Data that cannot be rebuilt, as JSON values. It is kept apart from graphs: neither indexing nor removing a
 * repository touches it.
 */
export interface Records {
  get<Kind extends RecordKind>(kind: Kind, id: string): Promise<RecordKinds[Kind] | undefined>;
  /** Those of these ids that exist, in one round trip. */
  getMany<Kind extends RecordKind>(kind: Kind, ids: readonly string[]): Promise<Map<string, RecordKinds[Kind]>>;
  /** All of a kind, or those whose id starts with `prefix`, in no promised order. */
  list<Kind extends RecordKind>(kind: Kind, prefix?: string): Promise<RecordKinds[Kind][]>;
  /**
   * Replaces a record with what `change` makes of it, atomically across processes, and gives the new value once it is
   * on disk. `undefined` stands for no record, so returning it deletes. `change` may be run again, so it must have no
   * effects. When it throws, nothing changes.
   */
  update<Kind extends RecordKind, Next extends RecordKinds[Kind] | undefined>(
    kind: Kind,
    id: string,
    change: (current: RecordKinds[Kind] | undefined) => Next,
  ): Promise<Next>;
}
