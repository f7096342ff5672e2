import { ADVISORY_SEVERITIES, type Ecosystem } from '../../../contracts/dependencies.ts';
import type { DerivedCache } from '../../../contracts/store.ts';
import type { Lookup, Vulnerability } from './advisories/advisory.ts';

const NAME = 'dependency audit';
const VERSION = 1;

/**
 * What the advisories said of each version. It names no file, so each reader joins it with the lockfiles as they are
 * now and as that reader sees them. Should it vanish, the repository counts as not audited.
 */
export interface AuditResult {
  at: string;
  source: 'api' | 'dump';
  dumpDates?: Partial<Record<Ecosystem, string>>;
  /** Why the dump may lack advisories. */
  damage?: string;
  /** By `versionKey`. */
  versions: Record<string, { found: Vulnerability[]; problem?: Lookup['problem'] }>;
}

export function versionKey(ecosystem: Ecosystem, { name, version }: { name: string; version?: string }): string {
  return `${ecosystem} ${name} ${version}`;
}

export async function storedResult(cache: DerivedCache): Promise<AuditResult | undefined> {
  const stored = JSON.parse((await cache.get(NAME)) ?? '{}');
  return stored.version === VERSION ? stored.result : undefined;
}

export function storeResult(cache: DerivedCache, result: AuditResult): Promise<void> {
  return cache.put(NAME, JSON.stringify({ version: VERSION, result }));
}

export function worstFirst(a: Pick<Vulnerability, 'severity' | 'cvss'>, b: typeof a): number {
  const rankOf = ({ severity }: typeof a): number => ADVISORY_SEVERITIES.indexOf(severity);
  return rankOf(a) - rankOf(b) || (b.cvss?.score ?? 0) - (a.cvss?.score ?? 0);
}
