import * as z from 'zod';
import { defineOperation } from '../../operation.ts';
import { answerFields, answerSchema, renderAnswer, section } from '../answer.ts';
import { failOnSchema, findingLines, findingSchema, summaryLines, summarySchema } from './shapes.ts';

const reportSchema = answerSchema.extend({ ...summarySchema.shape, findings: z.array(findingSchema) });

const gateFields = {
  fail_on: failOnSchema
    .optional()
    .describe('The least severity that fails the gate; by default as in codeatlas.yaml, or critical'),
  baseline: z.boolean().default(true).describe('Let the findings in the baseline file pass the gate'),
};

function render(report: z.output<typeof reportSchema>): string {
  return renderAnswer(report, [
    ...summaryLines(report),
    ...section('Active findings', report.findings.flatMap(findingLines)),
  ]);
}

export const runSentinel = defineOperation({
  name: 'run_sentinel',
  description:
    'Scans for stubs, secrets, broken rules, stale docs and false claims of completion, and records the findings. ' +
    'The command exits with 1 when the gate fails.',
  input: z.strictObject({
    ...gateFields,
    probe: z.boolean().optional().describe('Make one small paid call to each configured provider'),
    ...answerFields,
  }),
  output: reportSchema,
  scope: 'write',
  toolset: 'quality',
  service: 'sentinel',
  cli: { command: 'sentinel', positionals: [] },
  render,
  missed: ({ gate }) => !gate.passed,
});

export const getSentinelReport = defineOperation({
  name: 'get_sentinel_report',
  description:
    "Sentinel's gate, active findings, and what was not checked. It scans first if the code has changed since the last scan.",
  input: z.strictObject({ ...gateFields, ...answerFields }),
  output: reportSchema,
  scope: 'read',
  toolset: 'quality',
  service: 'sentinel',
  cli: { command: 'sentinel report', positionals: [] },
  render,
});
