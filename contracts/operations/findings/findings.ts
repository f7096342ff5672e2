import * as z from 'zod';
import { CHECK_NAMES, FINDING_STATUSES, SEVERITIES } from '../../findings.ts';
import { defineOperation } from '../../operation.ts';
import {
  answerFields,
  answerSchema,
  headerLine,
  headerSchema,
  renderAnswer,
  renderLines,
  repoField,
  textField,
} from '../answer.ts';
import { checksSchema, findingLines, findingSchema, uncheckedLines } from './shapes.ts';

const EXPORT_FORMATS = ['json', 'markdown', 'sarif', 'baseline'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

const filterFields = {
  status: z
    .enum(['active', 'all', ...FINDING_STATUSES])
    .optional()
    .describe('By default the active ones: neither resolved nor false'),
  severity: z.enum(SEVERITIES).optional().describe('Only this severity and graver'),
  check: z.enum(CHECK_NAMES).optional().describe('Only those of this check'),
  path: textField('Only in this file or folder').optional(),
};

export const listFindings = defineOperation({
  name: 'list_findings',
  description: "Sentinel's findings on this branch, the gravest first.",
  input: z.strictObject({
    id: textField('Only this one, such as BUG-000001').optional(),
    ...filterFields,
    ...answerFields,
  }),
  output: answerSchema.extend({ checks: checksSchema, findings: z.array(findingSchema) }),
  scope: 'read',
  toolset: 'quality',
  service: 'sentinel',
  cli: { command: 'sentinel findings', positionals: ['id'] },
  render: (answer) =>
    renderAnswer(answer, [
      answer.page.total === 0 && 'No finding matches.',
      ...answer.findings.flatMap(findingLines),
      ...uncheckedLines(answer.checks),
    ]),
});

export const setFindingStatus = defineOperation({
  name: 'set_finding_status',
  description:
    'Sets the status of a finding. The next scan checks a claim of fixed_pending_verification or resolved, and reopens what is still there.',
  input: z.strictObject({
    id: textField('Such as BUG-000001'),
    status: z.enum(FINDING_STATUSES).describe('The new status'),
    reason: textField('Why. false_positive needs one').optional(),
    repo: repoField,
  }),
  output: z.object({ repository: headerSchema, finding: findingSchema }),
  scope: 'write',
  toolset: 'quality',
  service: 'sentinel',
  // An agent must not wave its own finding through the gate.
  isForPeople: true,
  cli: { command: 'sentinel status', positionals: ['id', 'status'] },
  render: ({ repository, finding }) => renderLines([headerLine(repository), ...findingLines(finding)]),
});

export const exportFindings = defineOperation({
  name: 'export_findings',
  description:
    'All findings as one document, which has no budget: JSON, Markdown, SARIF 2.1.0, or a baseline for the gate.',
  input: z.strictObject({
    format: z.enum(EXPORT_FORMATS).default('json').describe('The kind of document'),
    ...filterFields,
    repo: repoField,
  }),
  output: z.object({ repository: headerSchema, format: z.enum(EXPORT_FORMATS), count: z.number(), text: z.string() }),
  scope: 'read',
  toolset: 'quality',
  service: 'sentinel',
  cli: { command: 'sentinel export', positionals: [] },
  render: ({ text }) => text,
});
