import type { RecordKind, Records } from './records.ts';

declare module './records.ts' {
  interface RecordKinds {
    /** By its id. It keeps a restore from bringing back what somebody removed after the backup was made. */
    removal: Removal;
  }
}

export interface Removal {
  /** See `removalIdOf`. */
  id: string;
  /** ISO 8601. */
  at: string;
}

/** The kinds that a backup holds and that people can delete. */
export const REMOVABLE_KINDS: readonly RecordKind[] = [
  'remote',
  'person',
  'team',
  'deny',
  'project',
  'goal',
  'plan_folder',
  'sent_plan',
  'asset_content',
];

/** `id` is that of a record, or `record/item` for an item in it. It comes first, since it may start with an identity. */
export function removalIdOf(kind: string, id: string): string {
  return `${id}:${kind}`;
}

export async function noteRemoval(records: Records, kind: RecordKind, id: string): Promise<void> {
  const removal: Removal = { id: removalIdOf(kind, id), at: new Date().toISOString() };
  await records.update('removal', removal.id, () => removal);
}
