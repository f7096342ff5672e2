import { CodeatlasError } from './errors.ts';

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
   * effects. When it throws, nothing changes. Deleting one of the `REMOVABLE_KINDS` leaves a `removal`.
   */
  update<Kind extends RecordKind, Next extends RecordKinds[Kind] | undefined>(
    kind: Kind,
    id: string,
    change: (current: RecordKinds[Kind] | undefined) => Next,
  ): Promise<Next>;
  /** Of all records of a kind, in no promised order. */
  ids(kind: string): Promise<string[]>;
  /** Those of these ids that exist, in their order, even if they are damaged or of a later format. */
  getRaw(kind: string, ids: readonly string[]): Promise<RawRecord[]>;
  /** How many characters of JSON the records have that are not of these kinds. */
  size(without: readonly string[]): Promise<number>;
  /** Every record that is not of these kinds, as all were at one moment, whatever is written meanwhile. */
  snapshot(without: readonly string[]): Promise<RawRecord[]>;
  /** Stores all of these in one transaction. If any record is no longer its `before`, it stores none, and gives false. */
  replaceAll(replacements: readonly Replacement[]): Promise<boolean>;
}

/** The file that holds all records is damaged. */
export class DamagedRecords extends CodeatlasError {}

/** A record as it is stored. Its kind and format may be those of a later release. */
export interface RawRecord {
  kind: string;
  id: string;
  format: number;
  /** JSON. */
  value: string;
}

export interface Replacement {
  kind: string;
  id: string;
  /** As it was read. `undefined` stands for no record. */
  before: unknown;
  after: unknown;
}
