import * as z from 'zod';
import { VERDICTS } from '../../alignment.ts';
import { SEVERITIES } from '../../findings.ts';
import { groupBy } from '../../group-by.ts';
import { REVIEW_CHECK_NAMES } from '../../pulls.ts';
import { shortRevision } from '../alignment/fields.ts';
import { counted, headerSchema, section } from '../answer.ts';
import { modelUseSchema } from '../reasoning/shapes.ts';

export const RISK_LEVELS = ['low', 'medium', 'high'] as const;

export const failOnSchema = z.enum([...SEVERITIES, 'none']);
const sourceSchema = z.enum([...REVIEW_CHECK_NAMES, 'model']);
const placeSchema = z.object({ path: z.string(), line: z.number().optional() });

const remarkSchema = placeSchema.extend({
  /** `model` marks what a model wrote, which never fails a review. */
  check: sourceSchema,
  /** What it is within its check, such as a rule's id or a finding's check. */
  kind: z.string(),
  severity: z.enum(SEVERITIES),
  blocks: z.boolean(),
  message: z.string(),
  /** Only for a place in another repository. */
  repository: z.string().optional(),
  /** The line of the change that most likely causes it, when it lies outside the change. */
  cause: placeSchema.optional(),
});

const factorSchema = z.object({
  name: z.enum(['blast radius', 'churn', 'ownership', 'test gaps']),
  level: z.enum([...RISK_LEVELS, 'not_checked']),
  summary: z.string(),
  /** The weightiest few. */
  evidence: z.array(placeSchema.extend({ text: z.string() })),
});

const checkSchema = z.object({
  name: sourceSchema,
  /** `clean` only when all of it ran. */
  status: z.enum(['clean', 'found', 'not_checked']),
  /** What it could not check. It may have found something all the same. */
  reason: z.string().optional(),
});

export const reviewSchema = z.object({
  repository: headerSchema,
  /** The merge base. A diff that came without a base has none. */
  base: z.string().optional(),
  /** The commit that was reviewed. A working tree and a diff have none. */
  head: z.string().optional(),
  gate: z.object({
    status: z.enum(['passed', 'failed', 'incomplete']),
    fail_on: failOnSchema,
    blocking: z.number(),
    /** Why it cannot pass, although nothing may have been found. */
    doubts: z.array(z.string()),
  }),
  totals: z.object({ files: z.number(), added: z.number(), removed: z.number(), remarks: z.number() }),
  /** Its level is absent when no factor could be checked. */
  risk: z.object({ level: z.enum(RISK_LEVELS).optional(), factors: z.array(factorSchema) }).optional(),
  alignment: z.object({ verdict: z.enum(VERDICTS), goal: z.string(), reasons: z.array(z.string()) }).optional(),
  checks: z.array(checkSchema),
  /** The name of the model that wrote the remarks of the check `model`. */
  model: z.string().optional(),
  /** Only where one was asked. */
  model_state: modelUseSchema.shape.state.optional(),
  notes: z.array(z.string()),
  tests: z.object({ total: z.number(), first: z.array(z.string()) }),
  /** What fails the gate comes first, and a model's come last. */
  remarks: z.array(remarkSchema),
});

export type Review = z.output<typeof reviewSchema>;
export type Remark = z.output<typeof remarkSchema>;
export type Factor = z.output<typeof factorSchema>;
export type CheckState = z.output<typeof checkSchema>;

export function reviewLines(review: Review): string[] {
  const { risk, alignment, notes } = review;
  return [
    gateLine(review),
    sizeLine(review),
    ...(alignment ? [alignmentLine(alignment)] : []),
    ...checkLines(review),
    ...notes,
    ...remarkGroups(review).flatMap(({ title, remarks }) =>
      section(
        title,
        remarks.map((remark) => `${placeLabel(remark)} ${remarkText(remark)}`),
      ),
    ),
    ...(risk
      ? [
          `\n${riskLine(risk)}`,
          ...risk.factors.flatMap((factor) => [
            factorLine(factor),
            ...factor.evidence.map((each) => `  ${placeLabel(each)} ${each.text}`),
          ]),
        ]
      : []),
    ...section(testsTitle(review), review.tests.first),
  ];
}

export function gateLine({ gate: { status, fail_on, blocking, doubts } }: Review): string {
  const bar = fail_on === 'critical' ? fail_on : `${fail_on} or worse`;
  const unsure = doubts.join('; ');
  if (status === 'incomplete') return `INCOMPLETE: ${unsure}.`;
  if (status === 'failed') return `FAILED: ${counted(blocking, 'problem')} rated ${bar}${unsure && `, and ${unsure}`}.`;
  return fail_on === 'none' ? 'PASSED: no problem is set to fail it.' : `PASSED: found no problem rated ${bar}.`;
}

export function sizeLine({ totals: { files, added, removed }, base, head }: Review): string {
  const range = (base ? ` since ${shortRevision(base)}` : '') + (head ? ` up to ${shortRevision(head)}` : '');
  return `${counted(files, 'file')} changed${range}, with ${counted(added, 'line')} added and ${removed} removed.`;
}

export function alignmentLine({ verdict, goal, reasons }: NonNullable<Review['alignment']>): string {
  return `Alignment with the goal ${goal} is ${verdict}: ${reasons.join('; ')}.`;
}

/** Checks that lack the same thing are named together. */
export function checkLines({ checks }: Review): string[] {
  const namesOf = (list: CheckState[]): string => list.map(({ name }) => name).join(', ');
  const clean = checks.filter(({ status }) => status === 'clean');
  const open = groupBy(
    checks.filter(({ reason }) => reason !== undefined),
    ({ status, reason }) => `${status} ${reason}`,
  );
  return [
    ...(clean.length > 0 ? [`Checked and clean: ${namesOf(clean)}.`] : []),
    ...[...open.values()].map(
      (alike) =>
        `Not checked${alike[0]!.status === 'found' ? ' in full' : ''}: ${namesOf(alike)} (${alike[0]!.reason}).`,
    ),
  ];
}

export function remarkGroups({ remarks, model }: Review): { title: string; remarks: Remark[] }[] {
  return [
    { title: 'To fix', remarks: remarks.filter(({ blocks }) => blocks) },
    { title: 'To look at', remarks: remarks.filter(({ blocks, check }) => !blocks && check !== 'model') },
    {
      title: `Written by a model (${model}), whose reasoning is not checked`,
      remarks: remarks.filter(({ check }) => check === 'model'),
    },
  ].filter((group) => group.remarks.length > 0);
}

export function remarkText({ check, severity, message }: Remark): string {
  return check === 'model' ? `(model) ${message}` : `(${severity}, ${check}) ${message}`;
}

export function riskLine({ level, factors }: NonNullable<Review['risk']>): string {
  const isPartial = factors.some((factor) => factor.level === 'not_checked');
  return `Risk: ${level ? `${isPartial && level !== 'high' ? 'at least ' : ''}${level}` : 'not checked'}`;
}

export function factorLine({ name, level, summary }: Factor): string {
  return `${name[0]!.toUpperCase()}${name.slice(1)}, ${level.replace('_', ' ')}: ${summary}`;
}

export function testsTitle({ tests: { total, first } }: Review): string {
  return `Tests to run (${first.length < total ? `${first.length} of ` : ''}${total})`;
}

export function placeLabel({ repository, path, line }: Pick<Remark, 'repository' | 'path' | 'line'>): string {
  return `${repository ? `${repository}//` : ''}${path}${line ? `:${line}` : ''}`;
}
