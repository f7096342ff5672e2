import { AUDIT_HEAD, AUDIT_PAGES, auditSlotOf } from '../../../contracts/audit.ts';
import type { RecordKinds, Records, Replacement } from '../../../contracts/records.ts';
import { batchesOf } from '../../../graph/collections.ts';
import type { Entry } from './file.ts';

type Page = RecordKinds['audit_page'];

const PAGES_IN_A_READ = 100;
/** For what is logged while a restore runs. */
const SPARE_PAGES = 20;

/** The slots of the ring, from that of the oldest page. */
export async function slotsByAge(records: Records): Promise<string[]> {
  const slots = await records.ids('audit_page');
  // A head that is damaged must not keep the pages from being saved.
  const oldest = ((await headOf(records).catch(() => 0)) + 1) % AUDIT_PAGES;
  const placeOf = (slot: string): number => (Number(slot) - oldest + AUDIT_PAGES) % AUDIT_PAGES;
  return slots.sort((a, b) => placeOf(a) - placeOf(b));
}

/** A page grows, but its first entry stays, except for its count of calls. */
export function startOf({ entries: [first] }: Page): string {
  return JSON.stringify([first?.at, first?.credential, first?.operation, first?.repositories]);
}

/**
 * Each installation numbers the pages of its audit log from 1, and the restore itself is logged. So the backup's pages get
 * new numbers after those here, and the oldest are left out when the ring has no room for them.
 */
export class PagePlaces {
  private constructor(
    private readonly records: Records,
    /** The numbers of the pages here, by their starts. */
    private readonly held: ReadonlyMap<string, number>,
    readonly omitted: ReadonlySet<string>,
  ) {}

  /** `starts` are those of the backup's pages, from the oldest. */
  static async of(records: Records, starts: readonly string[]): Promise<PagePlaces> {
    const held = new Map<string, number>();
    for (const slots of batchesOf(starts.length > 0 ? await records.ids('audit_page') : [], PAGES_IN_A_READ))
      for (const page of (await records.getMany('audit_page', slots)).values()) held.set(startOf(page), page.number);
    const missing = starts.filter((start) => !held.has(start));
    const room = Math.max(0, AUDIT_PAGES - SPARE_PAGES - (await headOf(records)));
    return new PagePlaces(records, held, new Set(missing.slice(0, Math.max(0, missing.length - room))));
  }

  /** The same with each page in its slot here. `claims` takes their numbers, and fails if a page was begun meanwhile. */
  async placed(entries: readonly Entry[]): Promise<{ entries: Entry[]; claims: Replacement[] }> {
    const head = await headOf(this.records);
    let last = head;
    const placed = entries.flatMap((entry): Entry | [] => {
      if (entry.kind !== 'audit_page') return entry;
      const page = entry.value as Page;
      if (this.omitted.has(startOf(page))) return [];
      const number = this.held.get(startOf(page)) ?? ++last;
      return { kind: entry.kind, id: auditSlotOf(number), value: { ...page, number } };
    });
    const before = head > 0 ? { number: head } : undefined;
    const claim = { kind: 'audit_head', id: AUDIT_HEAD, before, after: { number: last } };
    return { entries: placed, claims: last > head ? [claim] : [] };
  }
}

async function headOf(records: Records): Promise<number> {
  return (await records.get('audit_head', AUDIT_HEAD))?.number ?? 0;
}
