import * as z from 'zod';
import { EVIDENCE } from '../../graph.ts';
import { defineOperation } from '../../operation.ts';
import { BODY_STATUSES } from '../../test-evidence.ts';
import { answerFields, answerOrMiss, answerSchema, counted, shortName, textField } from '../answer.ts';
import { placed, placeSchema, subjectSchema, tallyLabel } from './shapes.ts';

/** The gravest first. */
export const FLOW_STATUSES = ['differs_from_intent', 'static_only', 'partially_verified', 'verified'] as const;

/** Its place is the line that leads to it, or else its definition. */
const stepSchema = placeSchema.partial().extend({
  depth: z.number(),
  /** A decision's step may name no code, or code that does not exist. */
  id: z.string().optional(),
  /** A decision's words for it. */
  text: z.string().optional(),
  only_in_decision: z.literal(true).optional(),
  /** The first step has none. With `through`, the evidence is the weakest on the way. */
  edge: z
    .object({
      from: z.string(),
      how: z.enum(['calls', 'passes', 'override']),
      evidence: z.enum(EVIDENCE),
      through: z.array(z.string()).optional(),
    })
    .optional(),
  /** Whether a test ran its body. Classes, variables and abstract methods have none. */
  body: z.enum([...BODY_STATUSES, 'no_body']).optional(),
  /** One test that ran it, a failing one if there is any. */
  test: z.string().optional(),
  /** It lies outside the feature, and so need not be run. */
  leaves_for: z.string().optional(),
  repeated: z.boolean().optional(),
  /** Its calls whose callee could not be told. */
  unresolved: z.number().optional(),
  /** How it goes against a decision, and why that could not be told. */
  differs: z.string().optional(),
  not_checked: z.string().optional(),
});

const flowSchema = z.object({
  /** Of the decision that states it, or of the symbol that starts it. */
  id: z.string(),
  name: z.string(),
  source: z.enum(['decision', 'code']),
  feature: subjectSchema,
  status: z.enum(FLOW_STATUSES),
  reason: z.string(),
  /** The status rests on all its steps, however many are shown. */
  total_steps: z.number(),
  steps: z.array(stepSchema),
});

/** It is paged by steps. */
const flowsSchema = answerSchema.extend({
  looked_at: z.object({
    features: z.number(),
    flows: z.number(),
    steps: z.number(),
    /** Ways in beyond the limit for one feature. */
    flows_left_out: z.number(),
  }),
  statuses: z.record(z.enum(FLOW_STATUSES), z.number()),
  notes: z.array(z.string()),
  flows: z.array(flowSchema),
});

export type FlowStep = z.output<typeof stepSchema>;
export type Flow = z.output<typeof flowSchema>;
export type Flows = z.output<typeof flowsSchema>;

export const reviewExactFlow = defineOperation({
  name: 'review_exact_flow',
  description:
    "A feature's flows step by step: each edge's evidence, whether a test ran the step, and what exists only in a decision.",
  input: z.strictObject({
    feature: textField('A feature, a decision id, or a function to start at. Default: all features').optional(),
    status: z.enum(FLOW_STATUSES).optional().describe('List only flows with this status'),
    ...answerFields,
  }),
  scope: 'read',
  toolset: 'quality',
  service: 'sentinel',
  cli: { command: 'flow', positionals: ['feature'] },
  ...answerOrMiss(flowsSchema, flowLines),
});

const BODIES: Record<NonNullable<FlowStep['body']>, string> = {
  passed: 'run by a passing test',
  failed: 'run by a FAILING test',
  ran: 'run by tests',
  stale: 'stale test evidence',
  not_covered: 'no test ran it',
  no_evidence: 'no test evidence',
  no_body: 'no body to run',
};

function flowLines({ looked_at, statuses, notes, flows }: Flows): (string | false)[] {
  const { features, steps, flows_left_out } = looked_at;
  const extent = `${counted(looked_at.flows, 'flow')} with ${counted(steps, 'step')}, in ${counted(features, 'feature')}`;
  return [
    `Looked at ${extent}: ${tallyLabel(statuses) || 'nothing is verified'}.`,
    flows_left_out > 0 && `Not looked at: ${counted(flows_left_out, 'more way')} in. Name a function for its flow.`,
    ...notes,
    ...flows.flatMap((flow) => {
      const { id, name, source, feature, status, reason, total_steps } = flow;
      const title = source === 'decision' ? `${id} "${name}"` : id;
      const part = flow.steps.length < total_steps ? ` (${flow.steps.length} of ${total_steps} steps shown)` : '';
      return [`\n${status} ${title}, in ${feature.name}: ${reason}${part}`, ...flow.steps.map(stepLine)];
    }),
  ];
}

function stepLine(step: FlowStep): string {
  const { depth, id, text, only_in_decision, edge, body, leaves_for, repeated, unresolved, differs, not_checked } =
    step;
  const verb = edge && { calls: '', passes: 'passes', override: 'or its override' }[edge.how];
  const words = [text && `"${text}"`, verb, id && shortName(id), edge && `[${edge.evidence}]`];
  const remarks = [
    only_in_decision && 'only in the decision',
    body && BODIES[body],
    edge?.through && `through ${edge.through.map(shortName).join(', ')}`,
    leaves_for && `in ${leaves_for}`,
    repeated && 'traced elsewhere',
    unresolved && `${unresolved} unresolved`,
    differs && `DIFFERS: ${differs}`,
    not_checked && `not checked: ${not_checked}`,
  ];
  // Past this depth, indentation would take the room of the steps.
  const indent = ' '.repeat(Math.min(depth, 20) + 1);
  return `${indent}${placed(step, words.filter(Boolean).join(' '))} (${remarks.filter(Boolean).join('; ')})`;
}
