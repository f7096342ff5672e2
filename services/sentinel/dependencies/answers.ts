import { ADVISORY_SEVERITIES, type AuditSettings, FAULTY_GAPS } from '../../../contracts/dependencies.ts';
import { counted } from '../../../contracts/operations/answer.ts';
import {
  DEFAULT_MAX_AGE_DAYS,
  type getDepAudit,
  type listDepFindings,
  type startDepAudit,
} from '../../../contracts/operations/dependencies/audit.ts';
import type { DependencyFinding } from '../../../contracts/operations/dependencies/shapes.ts';
import type { CallHandler } from '../../../graph/answers/call.ts';
import type { Context, FoundOf, Handler, InputOf } from '../../../graph/answers/context.ts';
import { findModelJob } from '../../../graph/summaries/jobs.ts';
import { assess, type Assessment, type Finding } from './assessment.ts';
import type { Auditor } from './auditor.ts';
import { importsOf } from './imports/imports.ts';
import { STANDARD_LIBRARY } from './locks/lock.ts';
import { pythonName } from './locks/python-names.ts';
import { chainTo } from './locks/resolve.ts';

const WORST_SHOWN = 5;
const IMPORTERS_SHOWN = 3;
const BYTES_OF_A_FINDING = 150;

export function starting(auditor: Auditor): CallHandler {
  return async (
    call,
    { repo, online = false }: InputOf<typeof startDepAudit>,
  ): Promise<FoundOf<typeof startDepAudit>> => {
    const located = await call.locate(repo);
    const repository = await call.read(located, async ({ header }) => header);
    const { id } = await auditor.start(located.repository, online);
    return { repository, job: (await findModelJob(call, id))! };
  };
}

export function reporting(settings: AuditSettings): Handler {
  return async (context, input: InputOf<typeof getDepAudit>): Promise<FoundOf<typeof getDepAudit>> => {
    const assessment = await assess(context, settings, { ...input, maxAgeDays: input.max_age_days });
    const { summary, findings, gaps, lockfiles } = assessment;
    const worst = await viewsOf(context, assessment, findings.slice(0, WORST_SHOWN), IMPORTERS_SHOWN);
    const rows = [
      ...worst.map((finding) => ({ finding })),
      ...gaps.map((gap) => ({ gap })),
      ...lockfiles.map(({ path, format, packages }) => ({ lockfile: { path, format, packages: packages.length } })),
    ];
    const gate = gateOf(assessment, input);
    return context.answer(rows.length, context.pager.window(rows), (shown) => ({
      ...summary,
      gate,
      worst: shown.flatMap((row) => ('finding' in row ? row.finding : [])),
      gaps: shown.flatMap((row) => ('gap' in row ? row.gap : [])),
      lockfiles: shown.flatMap((row) => ('lockfile' in row ? row.lockfile : [])),
    }));
  };
}

export function listing(settings: AuditSettings): Handler {
  return async (context, input: InputOf<typeof listDepFindings>): Promise<FoundOf<typeof listDepFindings>> => {
    const assessment = await assess(context, settings, { ...input, maxAgeDays: DEFAULT_MAX_AGE_DAYS });
    const matching = assessment.findings.filter(
      (finding) =>
        (!input.package || pythonName(finding.locked.name) === pythonName(input.package)) &&
        (!input.id || isNamedIn(finding, [input.id])) &&
        (!input.severity || isAtLeast(finding, input.severity)) &&
        (!input.ecosystem || finding.lockfile.ecosystem === input.ecosystem),
    );
    const views = await viewsOf(
      context,
      assessment,
      context.pager.window(matching, BYTES_OF_A_FINDING),
      input.importers,
    );
    return context.answer(matching.length, views, (findings) => ({ ...assessment.summary, findings }));
  };
}

function gateOf(
  { summary, findings, gaps }: Assessment,
  { fail_on, ignore = [], allow_partial }: InputOf<typeof getDepAudit>,
): FoundOf<typeof getDepAudit>['gate'] {
  if (fail_on === 'none') return { passed: true, reasons: [], ignored: 0 };
  const grave = findings.filter((finding) => isAtLeast(finding, fail_on));
  const blocking = grave.filter((finding) => !isNamedIn(finding, ignore));
  const faults = gaps.filter(({ kind }) => FAULTY_GAPS.some((each) => each === kind)).length;
  const reasons = [
    !summary.audit && 'there is no audit',
    summary.job && `the latest job ${summary.job.state === 'failed' ? 'failed' : 'has not ended'}`,
    blocking.length > 0 && `${counted(blocking.length, 'finding')} unrated or at least ${fail_on}`,
    summary.outdated.length > 0 && 'it is outdated',
    faults > 0 && `${counted(faults, 'file or package', 'files or packages')} failed to be scanned`,
    summary.audit &&
      faults === 0 &&
      summary.packages.total > 0 &&
      summary.packages.checked === 0 &&
      'no package was checked',
    !allow_partial && gaps.length > faults && `${gaps.length - faults} cannot be scanned, which allow_partial accepts`,
  ].filter((reason) => typeof reason === 'string');
  return { passed: reasons.length === 0, reasons, ignored: grave.length - blocking.length };
}

/** An unrated one may be of any severity. */
function isAtLeast({ vulnerability: { severity } }: Finding, least: DependencyFinding['severity']): boolean {
  return severity === 'unrated' || ADVISORY_SEVERITIES.indexOf(severity) <= ADVISORY_SEVERITIES.indexOf(least);
}

function isNamedIn({ vulnerability: { id, aliases } }: Finding, names: string[]): boolean {
  return [id, ...aliases].some((each) => names.some((name) => name.toLowerCase() === each.toLowerCase()));
}

async function viewsOf(
  context: Context,
  { allLockfiles }: Assessment,
  findings: Finding[],
  named: number,
): Promise<DependencyFinding[]> {
  const importsFor = importsOf(context, allLockfiles);
  const views: DependencyFinding[] = [];
  for (const finding of findings) {
    const { lockfile, locked, vulnerability, isElsewhere } = finding;
    const { id, aliases, summary, severity, cvss, fixed, lastAffected } = vulnerability;
    const imports = await importsFor(finding);
    const isToolchain = lockfile.ecosystem === 'Go' && locked.name === STANDARD_LIBRARY;
    views.push({
      id,
      aliases,
      summary,
      severity,
      cvss,
      ecosystem: lockfile.ecosystem,
      package: locked.name,
      version: locked.version!,
      fixed,
      last_affected: lastAffected,
      path: lockfile.path,
      line: locked.line,
      relation: locked.relation,
      through: chainTo(lockfile, locked),
      use: locked.isDevelopment === undefined ? 'unknown' : locked.isDevelopment ? 'development' : 'production',
      note: isToolchain
        ? 'unless a later Go builds it'
        : isElsewhere
          ? 'if its registry serves the public package'
          : undefined,
      imports: { ...imports, files: imports.files.slice(0, named) },
    });
  }
  return views;
}
