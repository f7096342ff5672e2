import * as z from 'zod';
import { ADVISORY_SEVERITIES, ECOSYSTEMS } from '../../dependencies.ts';
import { defineOperation, type Operation } from '../../operation.ts';
import {
  answerFields,
  answerSchema,
  counted,
  headerLine,
  headerSchema,
  renderAnswer,
  renderLines,
  repoField,
  section,
  textField,
} from '../answer.ts';
import { hasFailed, jobLine, jobSchema } from '../jobs.ts';
import {
  auditLines,
  auditSummarySchema,
  dependencyFindingLines,
  dependencyFindingSchema,
  gapLine,
  gapSchema,
} from './shapes.ts';

export const DEFAULT_MAX_AGE_DAYS = 14;

const scopeFields = {
  path: textField('Only the lockfiles and manifests at this path or below it').optional(),
  production: z.boolean().optional().describe('Leave out the packages that are only for development'),
};

export const getDepAudit = defineOperation({
  name: 'get_dep_audit',
  description:
    'The latest dependency audit: its verdict, worst findings, and all that could not be scanned. ' +
    'The command exits with 1 when the gate fails.',
  input: z.strictObject({
    fail_on: z
      .enum(['critical', 'high', 'medium', 'low', 'info', 'none'])
      .default('low')
      .describe('The least severity that fails the gate. An unrated finding fails at any. With none, nothing fails it'),
    ignore: z
      .array(textField('An id'))
      .max(1000)
      .optional()
      .describe('Ids or aliases of advisories that may pass the gate'),
    allow_partial: z
      .boolean()
      .optional()
      .describe(
        'Let what cannot be scanned pass the gate, such as private packages. A failure or an old audit never does',
      ),
    max_age_days: z
      .int()
      .min(1)
      .max(36_500)
      .default(DEFAULT_MAX_AGE_DAYS)
      .describe('When an audit or a dump is outdated'),
    ...scopeFields,
    ...answerFields,
  }),
  output: answerSchema.extend({
    ...auditSummarySchema.shape,
    gate: z.object({ passed: z.boolean(), reasons: z.array(z.string()), ignored: z.number() }),
    worst: z.array(dependencyFindingSchema),
    gaps: z.array(gapSchema),
    lockfiles: z.array(z.object({ path: z.string(), format: z.string(), packages: z.number() })),
  }),
  scope: 'read',
  toolset: 'quality',
  service: 'sentinel',
  cli: { command: 'audit report', positionals: [] },
  render: ({ gate, worst, gaps, lockfiles, ...answer }) =>
    renderAnswer(answer, [
      ...auditLines(answer),
      `Gate ${gate.passed ? 'passed' : `FAILED: ${gate.reasons.join('; ')}`}` +
        `${gate.ignored > 0 ? ` (${counted(gate.ignored, 'finding')} ignored)` : ''}.`,
      ...section('Worst findings (list_dep_findings has all)', worst.flatMap(dependencyFindingLines)),
      ...section('Not scanned', gaps.map(gapLine)),
      ...section(
        'Read',
        lockfiles.map(({ path, format, packages }) => `${path} (${format}, ${counted(packages, 'package')})`),
      ),
    ]),
  missed: ({ gate }) => !gate.passed,
});

export const startDepAudit = defineOperation({
  name: 'start_dep_audit',
  description:
    'Checks npm, pnpm, yarn, Python, Go and Cargo lockfiles against OSV advisories, as a job. ' +
    "It reads the operator's offline dump, unless online is set. get_dep_audit gives the result.",
  input: z.strictObject({
    online: z
      .boolean()
      .optional()
      .describe("Ask OSV's API, which sends it the names and versions of public packages. Only if the user wants that"),
    repo: repoField,
  }),
  output: z.object({ repository: headerSchema, job: jobSchema }),
  scope: 'write',
  toolset: 'quality',
  service: 'sentinel',
  cli: { command: 'audit', positionals: [] },
  render: ({ repository, job }) =>
    renderLines([
      headerLine(repository),
      jobLine(job),
      !hasFailed(job) && 'get_dep_audit gives its progress and result.',
    ]),
  missed: ({ job }) => hasFailed(job),
  jobs: ({ job }) => [job.id],
  sequel: getDepAudit as unknown as Operation,
});

export const listDepFindings = defineOperation({
  name: 'list_dep_findings',
  description:
    'The vulnerable dependencies of the latest audit, worst first, with the fixed version and the files that import each.',
  input: z.strictObject({
    package: textField('Only this package').optional(),
    id: textField('Only the advisory with this id or alias').optional(),
    severity: z.enum(ADVISORY_SEVERITIES).optional().describe('Only this severity and worse'),
    ecosystem: z.enum(ECOSYSTEMS).optional().describe('Only this ecosystem'),
    ...scopeFields,
    importers: z.int().min(1).max(1000).default(3).describe('How many importing files to name for each finding'),
    ...answerFields,
  }),
  output: answerSchema.extend({ ...auditSummarySchema.shape, findings: z.array(dependencyFindingSchema) }),
  scope: 'read',
  toolset: 'quality',
  service: 'sentinel',
  cli: { command: 'audit findings', positionals: ['package'] },
  render: (answer) =>
    renderAnswer(answer, [
      ...auditLines(answer),
      answer.verdict === 'vulnerable' && (answer.page.total === 0 ? 'None of the findings matches.' : ''),
      ...answer.findings.flatMap(dependencyFindingLines),
    ]),
});

export const exportSbom = defineOperation({
  name: 'export_sbom',
  description:
    'A CycloneDX 1.6 bill of materials from the lockfiles, with purls and the dependency graph. It has no budget, and needs no audit.',
  input: z.strictObject({ ...scopeFields, repo: repoField }),
  output: z.object({ repository: headerSchema, components: z.number(), text: z.string() }),
  scope: 'read',
  toolset: 'quality',
  service: 'sentinel',
  cli: { command: 'audit sbom', positionals: [] },
  render: ({ text }) => text,
});
