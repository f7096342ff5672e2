import { ADVISORY_SEVERITIES, AUDIT_TASK, type AuditSettings, GAP_KINDS } from '../../../contracts/dependencies.ts';
import { modelWorkId } from '../../../contracts/model-jobs.ts';
import type { AuditSummary } from '../../../contracts/operations/dependencies/shapes.ts';
import type { Context } from '../../../graph/answers/context.ts';
import { compareText, groupBy } from '../../../graph/collections.ts';
import { findModelJob } from '../../../graph/summaries/jobs.ts';
import type { Vulnerability } from './advisories/advisory.ts';
import { inventoryAt, inventoryOf } from './inventory.ts';
import type { Gap } from './locks/lock.ts';
import { labelOf, type Lockfile, type Package } from './locks/resolve.ts';
import { type AuditResult, storedResult, versionKey, worstFirst } from './result.ts';
import { screeningOf } from './screening.ts';

const DAY_MILLISECONDS = 86_400_000;
const NOT_COVERED = { kind: 'not_audited', reason: 'the audit did not cover it; run it again' } as const;

/** The latest audit, held against the lockfiles as they are now. */
export interface Assessment {
  summary: AuditSummary;
  /** Worst first. */
  findings: Finding[];
  gaps: Gap[];
  lockfiles: Lockfile[];
  /** Also those outside the path that was asked for. */
  allLockfiles: Lockfile[];
}

export interface Finding {
  lockfile: Lockfile;
  locked: Package;
  vulnerability: Vulnerability;
  /** It may come from a registry that is not public, and so be another package of that name. */
  isElsewhere: boolean;
}

export async function assess(
  context: Context,
  settings: AuditSettings,
  { path, production, maxAgeDays }: { path?: string; production?: boolean; maxAgeDays: number },
): Promise<Assessment> {
  const { call, repository, header } = context;
  // The job is read first: once it is done, its result is there.
  const [latest] = (await call.store.records.get('model_work', modelWorkId(AUDIT_TASK, repository.id)))?.jobs ?? [];
  const job = latest && latest.state !== 'done' ? await findModelJob(call, latest.id) : undefined;
  const [whole, result] = await Promise.all([inventoryOf(context), storedResult(call.store.derived(repository.id))]);
  const { lockfiles, gaps: ofFiles } = inventoryAt(context, whole, path);

  const screen = screeningOf(settings);
  const gaps = [...ofFiles];
  const findings: Finding[] = [];
  const packages = { total: 0, checked: 0, affected: 0 };
  for (const lockfile of lockfiles) {
    for (const locked of lockfile.packages.filter(({ isDevelopment }) => !(production && isDevelopment))) {
      const refusal = screen(lockfile.ecosystem, locked);
      const isLookedUp = !refusal || (refusal.mayBePublic && result?.source === 'dump');
      const known = isLookedUp ? result?.versions[versionKey(lockfile.ecosystem, locked)] : undefined;
      const problem = (result && isLookedUp && !known ? NOT_COVERED : known?.problem) ?? refusal;
      if (problem) {
        const { kind, reason } = problem;
        gaps.push({ kind, reason, path: lockfile.path, line: locked.line, package: labelOf(locked) });
      }
      for (const vulnerability of known?.found ?? [])
        findings.push({ lockfile, locked, vulnerability, isElsewhere: refusal !== undefined });
      packages.total++;
      if (known && !known.problem) packages.checked++;
      if (known?.found.length) packages.affected++;
    }
  }
  if (result?.damage) gaps.push({ kind: 'unreadable', path: 'osv_dump', reason: result.damage });
  gaps.sort((a, b) => GAP_KINDS.indexOf(a.kind) - GAP_KINDS.indexOf(b.kind));
  findings.sort(
    (a, b) =>
      worstFirst(a.vulnerability, b.vulnerability) ||
      Number(a.locked.isDevelopment ?? false) - Number(b.locked.isDevelopment ?? false) ||
      compareText(a.locked.name, b.locked.name) ||
      compareText(a.vulnerability.id, b.vulnerability.id),
  );

  const dates = Object.entries(result?.dumpDates ?? {}).filter(([name]) =>
    lockfiles.some((each) => each.ecosystem === name),
  );
  const outdated = result ? reasonsOfAge(result, dates, maxAgeDays) : [];
  if (gaps.some(({ kind }) => kind === 'not_audited')) outdated.push('the lockfiles have changed since the audit');
  if (repository.isRemote && !header.fresh) outdated.push('the indexed commit may not be the latest');
  const isPartial = gaps.length > 0 || outdated.length > 0 || job !== undefined;
  const summary: AuditSummary = {
    verdict: !result ? 'not_audited' : findings.length > 0 ? 'vulnerable' : isPartial ? 'incomplete' : 'clean',
    audit: result && {
      at: result.at,
      source: result.source,
      dump_dates: result.dumpDates && Object.fromEntries(dates),
    },
    job,
    outdated,
    packages,
    severities: Object.fromEntries(
      ADVISORY_SEVERITIES.map((each) => [
        each,
        findings.filter(({ vulnerability }) => vulnerability.severity === each).length,
      ]),
    ) as AuditSummary['severities'],
    not_scanned: Object.fromEntries([...groupBy(gaps, ({ kind }) => kind)].map(([kind, { length }]) => [kind, length])),
  };
  return { summary, findings, gaps, lockfiles, allLockfiles: whole.lockfiles };
}

function reasonsOfAge({ at }: AuditResult, dumpDates: [string, string][], maxAgeDays: number): string[] {
  const dated = [['the audit', at], ...dumpDates.map(([name, date]) => [`the dump for ${name}`, date])];
  return dated.flatMap(([what, date]) => {
    const days = Math.floor((Date.now() - Date.parse(date!)) / DAY_MILLISECONDS);
    return days <= maxAgeDays ? [] : `${what} ${Number.isNaN(days) ? 'has no date' : `is ${days} days old`}`;
  });
}
