import { isDeepStrictEqual } from 'node:util';
import type { RestoreReport } from '../../../contracts/operations/backups/import-backup.ts';
import type { RecordKind, Records, Replacement } from '../../../contracts/records.ts';
import { batchesOf, groupBy } from '../../../graph/collections.ts';
import { type Entry, refusal } from './file.ts';
import { RECORD_KINDS, type Rule, ruleOf, TOUCHES, type Watched } from './kinds.ts';
import type { Merging } from './merges.ts';
import type { Moves } from './moves.ts';

const RECORDS_IN_A_READ = 1000;

/** What a restore would write, worked out from the records as they are now. It writes nothing itself. */
export class Plan {
  readonly counts: RestoreReport['records'] = { added: 0, merged: 0, known: 0 };
  readonly conflicts: string[] = [];
  /** By kind and id. */
  private readonly planned = new Map<string, Replacement>();
  private readonly touched = new Map<string, [Watched, identity: string]>();
  private readonly references = new Map<string, Map<string, string>>();

  /** `names` are those of the repositories here, by identity. */
  constructor(
    private readonly records: Records,
    private readonly moves: Moves,
    private readonly names: ReadonlyMap<string, string>,
  ) {}

  async replacementsFor(entries: readonly Entry[]): Promise<Replacement[]> {
    const placeOf = (kind: string): number => RECORD_KINDS.indexOf(kind as RecordKind);
    const kinds = [...groupBy(entries, ({ kind }) => kind)].sort(([a], [b]) => placeOf(a) - placeOf(b));
    for (const [kind, own] of kinds) {
      const rule = ruleOf(kind);
      if (rule === 'passing') continue;
      for (const batch of batchesOf(own, RECORDS_IN_A_READ)) {
        const ids = batch.map((entry) =>
          understood(entry, () => rule.id?.(entry.id, this.moves, entry.value) ?? entry.id),
        );
        const held = await this.records.getMany(kind as RecordKind, ids);
        for (const [index, entry] of batch.entries())
          understood(entry, () => this.add(rule, { ...entry, id: ids[index]! }, held.get(ids[index]!)));
      }
    }
    for (const [key, [kind, id]] of this.touched) {
      const stored = await this.records.get(kind, id);
      const { before, after } = this.planned.get(key) ?? { before: stored, after: stored };
      this.planned.set(key, { kind, id, before, after: TOUCHES[kind](after as never) });
    }
    return [...this.planned.values()];
  }

  private add(rule: Rule<unknown>, { kind, id, value }: Entry, stored: unknown): void {
    const key = `${kind} ${id}`;
    const identity = id.split(/[/:]/, 1)[0]!;
    const merging = this.mergingFor(kind, id, identity);
    const moved = rule.move?.(value, this.moves) ?? value;
    const offered = rule.prepare?.(moved, merging) ?? moved;
    // Two records of the backup may have come to one id.
    const { before, after: held } = this.planned.get(key) ?? { before: stored, after: stored };
    // An earlier restore may have stored it before its repository was here.
    const isUnmoved = held === undefined || (isDeepStrictEqual(held, value) && !isDeepStrictEqual(moved, value));
    const after = isUnmoved ? offered : rule.merge(held, offered, merging);
    const outcome = held === undefined ? 'added' : isDeepStrictEqual(after, held) ? 'known' : 'merged';
    if (!rule.isBookkeeping) this.counts[outcome]++;
    if (outcome === 'known') return;
    this.planned.set(key, { kind, id, before, after });
    if (rule.watchedBy) this.touched.set(`${rule.watchedBy} ${identity}`, [rule.watchedBy, identity]);
  }

  private mergingFor(kind: string, id: string, identity: string): Merging {
    if (!this.references.has(identity)) this.references.set(identity, new Map());
    const name = this.names.get(identity) ?? this.moves.waiting.get(identity) ?? identity;
    return {
      conflict: (text) => void this.conflicts.push(`${kind} ${name}${id.slice(identity.length)}: ${text}`),
      references: this.references.get(identity)!,
    };
  }
}

function understood<Result>({ kind, id }: Entry, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof TypeError || error instanceof SyntaxError)) throw error;
    throw refusal(`the record ${kind} ${id} does not have the shape of its kind`);
  }
}
