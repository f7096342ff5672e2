import { AUDIT_HEAD, AUDIT_PAGES, auditSlotOf } from '../../../contracts/audit.ts';
import type { RecordKinds, Records } from '../../../contracts/records.ts';
import type { Entry } from './file.ts';

type Page = RecordKinds['audit_page'];

/**
 * Each installation numbers the pages of its audit log from 1, and the restore itself is logged. So the backup's pages get
 * new numbers after those here, and never take the place of one: the oldest are left out when the ring is full.
 */
export async function withPagesPlaced(
  records: Records,
  entries: readonly Entry[],
): Promise<{ entries: Entry[]; omitted: number; head: number }> {
  const others = entries.filter(({ kind }) => kind !== 'audit_page' && kind !== 'audit_head');
  const offered = entries.filter(({ kind }) => kind === 'audit_page').map(({ value }) => value as Page);
  const head = (await records.get('audit_head', AUDIT_HEAD))?.number ?? 0;
  const held = new Map(
    offered.length > 0 ? (await records.list('audit_page')).map((page) => [startOf(page), page]) : [],
  );
  const known = offered
    .filter((page) => held.has(startOf(page)))
    .map((page) => ({ ...page, number: held.get(startOf(page))!.number }));
  const missing = offered.filter((page) => !held.has(startOf(page))).sort((a, b) => a.number - b.number);
  const omitted = Math.max(0, missing.length - Math.max(0, AUDIT_PAGES - head));
  const added = missing.slice(omitted).map((page, index) => ({ ...page, number: head + 1 + index }));
  const pages = [...known, ...added].map((value) => ({ kind: 'audit_page', id: auditSlotOf(value.number), value }));
  const last = added.slice(-1).map(({ number }) => ({ kind: 'audit_head', id: AUDIT_HEAD, value: { number } }));
  return { entries: [...others, ...pages, ...last], omitted, head };
}

/** A page grows, but its first entry stays. */
function startOf({ entries: [first] }: Page): string {
  return JSON.stringify([first?.at, first?.credential, first?.operation]);
}
