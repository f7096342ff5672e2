import { AUDIT_HEAD, AUDIT_PAGES, auditSlotOf } from '../../../contracts/audit.ts';
import type { getAuditLog } from '../../../contracts/operations/access/insight.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { FoundOf, InputOf } from '../../../graph/answers/context.ts';
import { compareText } from '../../../graph/collections.ts';
import { paged } from './listing.ts';

const PAGES_AT_ONCE = 200;

export async function answerAuditLog(
  call: Call,
  { who, operation, repo, before = Infinity }: InputOf<typeof getAuditLog>,
): Promise<FoundOf<typeof getAuditLog>> {
  const { records } = call.store;
  const newest = (await records.get('audit_head', AUDIT_HEAD))?.number ?? 0;
  const oldestKept = Math.max(1, newest - AUDIT_PAGES + 1);
  const last = Math.min(newest, before - 1);
  const first = Math.max(oldestKept, last - PAGES_AT_ONCE + 1);
  const slots = Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => auditSlotOf(first + index));
  const same = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();
  const found = [...(await records.getMany('audit_page', slots)).values()]
    .filter(({ number }) => number >= first && number <= last)
    .flatMap(({ entries }) => entries)
    .filter(
      (entry) =>
        (!who || same(entry.name, who) || entry.credential === who) &&
        (!operation || entry.operation === operation) &&
        (!repo || entry.repositories.some((name) => same(name, repo))),
    )
    .sort((a, b) => compareText(b.at, a.at));
  return paged(call, found, (entries) => ({ entries, older: first > oldestKept ? first : undefined }));
}
