import { isDeepStrictEqual } from 'node:util';
import type { PlanFolder } from '../../../contracts/ideas.ts';
import type { RestoreReport } from '../../../contracts/operations/backups/import-backup.ts';
import type { RecordKind, Records, Replacement } from '../../../contracts/records.ts';
import { removalIdOf } from '../../../contracts/removals.ts';
import { batchesOf, groupBy } from '../../../graph/collections.ts';
import type { Entry } from './file.ts';
import { KEPT_KINDS, type Rule, ruleOf, TOUCHES, type Watched } from './kinds.ts';
import type { Merging } from './merges.ts';
import type { Moves } from './moves.ts';

const RECORDS_IN_A_READ = 1000;

/** What all the plans of one restore share. */
export interface Setting {
  records: Records;
  moves: Moves;
  /** Of the repositories here, by identity. */
  names: ReadonlyMap<string, string>;
  /** The ids of the removals here that are later than the backup. */
  removals: ReadonlySet<string>;
  /** By identity: see `Merging`. The plan with the registers fills it. */
  references: Map<string, Map<string, string>>;
}

/** What one transaction of a restore would write, worked out from the records as they are now. It writes nothing itself. */
export class Plan {
  readonly counts: RestoreReport['records'] = { added: 0, merged: 0, known: 0 };
  readonly conflicts: string[] = [];
  readonly stayRemoved: string[] = [];
  /** By kind and id. */
  private readonly planned = new Map<string, Replacement>();
  private readonly touched = new Map<string, [Watched, identity: string]>();

  constructor(private readonly setting: Setting) {}

  async replacementsFor(entries: readonly Entry[]): Promise<Replacement[]> {
    const { records, moves } = this.setting;
    const placeOf = (kind: string): number => KEPT_KINDS.indexOf(kind as RecordKind);
    const kinds = [...groupBy(entries, ({ kind }) => kind)].sort(([a], [b]) => placeOf(a) - placeOf(b));
    for (const [kind, own] of kinds) {
      const rule = ruleOf(kind);
      for (const batch of batchesOf(own, RECORDS_IN_A_READ)) {
        const ids = batch.map(({ id, value }) => rule.id?.(id, moves, value) ?? id);
        const held = await records.getMany(kind as RecordKind, ids);
        for (const [index, entry] of batch.entries())
          this.add(rule, { ...entry, id: ids[index]! }, held.get(ids[index]!));
      }
    }
    for (const [key, [kind, id]] of this.touched) {
      const stored = await records.get(kind, id);
      const { before, after } = this.planned.get(key) ?? { before: stored, after: stored };
      this.planned.set(key, { kind, id, before, after: TOUCHES[kind](after as never) });
    }
    return [...this.planned.values()];
  }

  private add(rule: Rule<unknown>, { kind, id, value }: Entry, stored: unknown): void {
    const key = `${kind} ${id}`;
    const identity = id.split(/[/:]/, 1)[0]!;
    const { moves, removals } = this.setting;
    const label = `${kind} ${this.nameOf(identity)}${id.slice(identity.length)}`;
    const merging = this.mergingFor(label, identity);
    const moved = rule.move?.(value, moves) ?? value;
    const whole = rule.prepare?.(moved, merging) ?? moved;
    // Two records of the backup may have come to one id.
    const { before, after: held } = this.planned.get(key) ?? { before: stored, after: stored };
    if (held === undefined && removals.has(removalIdOf(kind, id))) {
      if (!rule.isPart) this.stayRemoved.push(kind === 'plan_folder' ? `${kind} ${(value as PlanFolder).name}` : label);
      return;
    }
    const isRemoved = (itsKind: RecordKind, item: string): boolean =>
      removals.has(removalIdOf(itsKind, `${id}/${item}`));
    const offered = rule.withoutRemoved ? rule.withoutRemoved(whole, isRemoved) : whole;
    // An earlier restore may have stored it before its repository was here.
    const isUnmoved = held === undefined || (isDeepStrictEqual(held, value) && !isDeepStrictEqual(moved, value));
    const after = offered === undefined ? held : isUnmoved ? offered : rule.merge(held, offered, merging);
    if (offered !== whole) {
      const withAll = isUnmoved ? whole : rule.merge(held, whole, { ...merging, conflict: () => {} });
      if (!isDeepStrictEqual(withAll, after)) this.stayRemoved.push(`part of ${label}`);
    }
    if (after === undefined) return;
    const outcome = held === undefined ? 'added' : isDeepStrictEqual(after, held) ? 'known' : 'merged';
    if (!rule.isBookkeeping) this.counts[outcome]++;
    if (outcome === 'known') return;
    this.planned.set(key, { kind, id, before, after });
    if (rule.watchedBy) this.touched.set(`${rule.watchedBy} ${identity}`, [rule.watchedBy, identity]);
  }

  private nameOf(identity: string): string {
    return this.setting.names.get(identity) ?? this.setting.moves.waiting.get(identity) ?? identity;
  }

  private mergingFor(label: string, identity: string): Merging {
    const { references } = this.setting;
    if (!references.has(identity)) references.set(identity, new Map());
    return { conflict: (text) => void this.conflicts.push(`${label}: ${text}`), references: references.get(identity)! };
  }
}
