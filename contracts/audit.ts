import type { Actor } from './operation.ts';

declare module './records.ts' {
  interface RecordKinds {
    /** A ring: by the page's number modulo `AUDIT_PAGES`, so that a new page replaces the oldest. */
    audit_page: { number: number; entries: AuditEntry[] };
    /** One record, with the id `AUDIT_HEAD`: the number of the newest page. */
    audit_head: { number: number };
  }
}

declare module './bus.ts' {
  interface Events {
    /** What a call that was passed to another process read there: ids of repositories. */
    read: { trail: string; repositories: string[] };
  }
}

export const AUDIT_PAGES = 20_000;
export const AUDIT_HEAD = 'head';

/** The calls of one minute that were alike in all of this. It never holds an argument. */
export interface AuditEntry {
  /** Of the first, in ISO 8601. */
  at: string;
  name: string;
  kind: Actor['kind'];
  /** An issued token's id, `operator`, or `oidc:` and the subject. */
  credential: string;
  operation: string;
  /** Sorted names. */
  repositories: string[];
  /** `ok`, or an error's code. */
  outcome: string;
  calls: number;
}

export function auditSlotOf(page: number): string {
  return String(page % AUDIT_PAGES);
}
