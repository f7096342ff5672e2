import * as z from 'zod';
import { ADVISORY_SEVERITIES, ECOSYSTEMS, GAP_KINDS, type GapKind } from '../../dependencies.ts';
import { blindSpotsSchema, counted } from '../answer.ts';
import { jobLine, jobSchema } from '../jobs.ts';

const SHOWN_ALIASES = 3;

const importsSchema = z.object({
  state: z.enum(['imported', 'not_imported', 'could_not_tell']),
  total: z.number(),
  /** The first few. */
  files: z.array(z.object({ path: z.string(), line: z.number() })),
  reason: z.string().optional(),
  blind_spots: blindSpotsSchema.optional(),
});

export const dependencyFindingSchema = z.object({
  id: z.string(),
  aliases: z.array(z.string()),
  summary: z.string(),
  severity: z.enum(ADVISORY_SEVERITIES),
  cvss: z.object({ score: z.number(), vector: z.string() }).optional(),
  ecosystem: z.enum(ECOSYSTEMS),
  package: z.string(),
  version: z.string(),
  /** The nearest later version that is not affected. */
  fixed: z.string().optional(),
  /** Where an advisory names no fix, but an end. */
  last_affected: z.string().optional(),
  /** The lockfile. */
  path: z.string(),
  line: z.number().optional(),
  relation: z.enum(['direct', 'transitive', 'unknown']),
  /** A shortest chain from a direct dependency to the one that needs it. Empty where the lockfile has no graph. */
  through: z.array(z.string()),
  use: z.enum(['production', 'development', 'unknown']),
  note: z.string().optional(),
  imports: importsSchema,
});

export const gapSchema = z.object({
  kind: z.enum(GAP_KINDS),
  path: z.string(),
  line: z.number().optional(),
  package: z.string().optional(),
  reason: z.string(),
});

export const auditSummarySchema = z.object({
  /** Only `clean` means that everything was checked, lately, and that nothing was found. */
  verdict: z.enum(['not_audited', 'vulnerable', 'incomplete', 'clean']),
  audit: z
    .object({
      at: z.string(),
      source: z.enum(['api', 'dump']),
      /** The newest change in the dump, for each ecosystem in use. */
      dump_dates: z.partialRecord(z.enum(ECOSYSTEMS), z.string()).optional(),
    })
    .optional(),
  /** The latest job, unless it is done. */
  job: jobSchema.optional(),
  /** Why the audit may no longer hold. */
  outdated: z.array(z.string()),
  packages: z.object({ total: z.number(), checked: z.number(), affected: z.number() }),
  severities: z.record(z.enum(ADVISORY_SEVERITIES), z.number()),
  not_scanned: z.partialRecord(z.enum(GAP_KINDS), z.number()),
});

export type Imports = z.output<typeof importsSchema>;
export type DependencyFinding = z.output<typeof dependencyFindingSchema>;
export type AuditSummary = z.output<typeof auditSummarySchema>;

const GAP_LABELS: Record<GapKind, string> = {
  unreadable: 'unreadable',
  failed_query: 'with a failed query',
  not_in_dump: 'not covered by the dump',
  not_audited: 'added since the audit',
  no_lockfile: 'without a lockfile',
  not_locked: 'not fully locked',
  unpinned: 'unpinned',
  unsupported: 'unsupported',
  private: 'private',
  not_from_registry: 'from git, a URL or a path',
  unknown_version: 'with a version that cannot be compared',
};

export function auditLines({
  verdict,
  audit,
  job,
  outdated,
  packages,
  severities,
  not_scanned,
}: AuditSummary): string[] {
  const total = Object.values(severities).reduce((sum, count) => sum + count, 0);
  const counts = ADVISORY_SEVERITIES.filter((each) => severities[each]).map((each) => `${severities[each]} ${each}`);
  const checked = `${packages.checked} of ${counted(packages.total, 'package')}`;
  const dates = Object.entries(audit?.dump_dates ?? {}).map(
    ([name, date]) => `${name} ${date.slice(0, 10) || 'undated'}`,
  );
  const source =
    audit?.source === 'api' ? "OSV's API" : `a dump${dates.length ? ` (newest changes: ${dates.join(', ')})` : ''}`;
  const gaps = GAP_KINDS.filter((kind) => not_scanned[kind]).map((kind) => `${not_scanned[kind]} ${GAP_LABELS[kind]}`);
  return [
    {
      not_audited: `NOT AUDITED: ${counted(packages.total, 'package')} found. Run start_dep_audit (codeatlas audit).`,
      vulnerable: `${counted(total, 'finding')} in ${counted(packages.affected, 'package')}: ${counts.join(', ')}.`,
      incomplete: 'INCOMPLETE: nothing was found in what was checked, which does not show that there is nothing.',
      clean: packages.total > 0 ? 'No known vulnerability.' : 'No dependencies were found.',
    }[verdict],
    ...(audit ? [`Checked ${checked} against ${source} at ${audit.at}.`] : []),
    ...outdated.map((reason) => `OUTDATED: ${reason}.`),
    ...(job ? [jobLine(job)] : []),
    ...(gaps.length > 0 ? [`Not scanned: ${gaps.join(', ')}.`] : []),
  ];
}

export function dependencyFindingLines(finding: DependencyFinding): string[] {
  const { id, aliases, severity, cvss, version, fixed, last_affected, relation, through, use, note } = finding;
  const others = [...aliases.slice(0, SHOWN_ALIASES), ...(aliases.length > SHOWN_ALIASES ? ['…'] : [])];
  const fix = fixed ? `fixed in ${fixed}` : last_affected ? `affected up to ${last_affected}` : 'no fix known';
  const how = relation === 'unknown' ? 'not known to be direct' : relation;
  const facts = [how + (through.length > 0 ? ` through ${through.join(' > ')}` : ''), use !== 'unknown' && use, note];
  return [
    `${severity}${cvss ? ` ${cvss.score.toFixed(1)}` : ''} ${finding.package}@${version}, ${fix}: ${id}` +
      (others.length > 0 ? ` (${others.join(', ')})` : ''),
    `  ${finding.summary}`,
    `  ${placeOf(finding)}, ${facts.filter(Boolean).join(', ')}`,
    `  ${importsLine(finding.imports)}`,
  ];
}

export function gapLine(gap: z.output<typeof gapSchema>): string {
  return `${placeOf(gap)}${gap.package ? ` ${gap.package}` : ''}: ${gap.reason}`;
}

function importsLine({ state, total, files, reason, blind_spots }: Imports): string {
  const [blind] = blind_spots?.files ?? [];
  const unread =
    blind && `${counted(blind_spots!.total, 'file')} may import it, such as ${blind.path} (${blind.reason})`;
  if (state === 'could_not_tell') return `Could not tell which files import it: ${reason ?? unread}`;
  if (state === 'not_imported') return `No file imports it${reason ? `: ${reason}` : ''}`;
  const more = total > files.length ? ` and ${total - files.length} more` : '';
  return `Imported by ${files.map(placeOf).join(', ')}${more}${reason ? ` (${reason})` : ''}${unread ? `; also ${unread}` : ''}`;
}

function placeOf({ path, line }: { path: string; line?: number }): string {
  return line === undefined ? path : `${path}:${line}`;
}
