import * as z from 'zod';
import { EVIDENCE } from '../../graph.ts';
import { defineOperation } from '../../operation.ts';
import { answerFields, answerOrMiss, answerSchema, counted, section, shortName, textField } from '../answer.ts';
import {
  breadcrumbLine,
  countsLabel,
  declarationLabel,
  entryLine,
  entrySchema,
  partLine,
  partNameSchema,
  partSchema,
  relationSchema,
} from './shapes.ts';

/** Steps are in the order of a walk through the calls. One of depth 0 starts a chain. */
const stepSchema = z.object({
  depth: z.number(),
  id: z.string(),
  /** Where it is called, or for the start of a chain, defined. */
  path: z.string(),
  line: z.number(),
  defined_at: z.object({ path: z.string(), line: z.number() }),
  /** Why a chain starts here. */
  entry: entrySchema.pick({ kind: true, label: true }).optional(),
  from: z.string().optional(),
  /** `passes`: it is handed on as a value. `override`: it may run in place of the method before it. */
  how: z.enum(['calls', 'passes', 'override']).optional(),
  evidence: z.enum(EVIDENCE).optional(),
  /** The name of its feature, where the chain leaves this one. */
  leaves_for: z.string().optional(),
  /** Its own calls are shown at another step. */
  repeated: z.boolean().optional(),
  /** Its calls that are not shown, and those whose callee could not be told. */
  omitted: z.number().optional(),
  unresolved: z.number().optional(),
});

const tieSchema = relationSchema.extend({ name: z.string() });

/** The lists before `steps` hold the first few of their `totals`, and only on the first page. */
const traceSchema = answerSchema.extend({
  feature: partSchema,
  above: z.array(partNameSchema),
  /** All of it is a model's. */
  explanation: z
    .object({
      model: z.string(),
      text: z.string(),
      inputs: z.array(z.string()),
      outputs: z.array(z.string()),
      checks: z.array(z.string()),
    })
    .optional(),
  totals: z.object({ members: z.number(), entry_points: z.number(), uses: z.number(), used_by: z.number() }),
  members: z.array(z.string()),
  entry_points: z.array(entrySchema),
  uses: z.array(tieSchema),
  used_by: z.array(tieSchema),
  notes: z.array(z.string()),
  steps: z.array(stepSchema),
});

export type Step = z.output<typeof stepSchema>;
export type Trace = z.output<typeof traceSchema>;

export const getFeatureTrace = defineOperation({
  name: 'get_feature_trace',
  description: "A feature's members, entry points and call chains, step by step.",
  input: z.strictObject({ feature: textField('Its name, or a file or symbol in it'), ...answerFields }),
  scope: 'read',
  toolset: 'core',
  service: 'query',
  cli: { command: 'trace', positionals: ['feature'] },
  ...answerOrMiss(traceSchema, traceLines),
});

function traceLines(trace: Trace): (string | false | undefined)[] {
  const { feature, above, explanation, totals, members, entry_points, uses, used_by, notes, steps } = trace;
  const list = (title: string, items: string[], total = items.length): string | false =>
    items.length > 0 && `${title}: ${items.join('; ')}${total > items.length ? `; ${total - items.length} more` : ''}`;
  const tie = (each: Trace['uses'][number]): string =>
    `${each.name} (${each.declared ? `${declarationLabel(each.declared)}, ` : ''}${countsLabel(each)})`;
  const shown = entry_points.length < totals.entry_points ? ` (${entry_points.length} of ${totals.entry_points})` : '';
  return [
    partLine(feature),
    breadcrumbLine(above),
    ...(explanation
      ? [
          `[by a model] ${explanation.text}`,
          list('[by a model] In', explanation.inputs),
          list('[by a model] Out', explanation.outputs),
          list('[by a model] To confirm it', explanation.checks),
        ]
      : []),
    list('Members', members, totals.members),
    list('Uses', uses.map(tie), totals.uses),
    list('Used by', used_by.map(tie), totals.used_by),
    ...notes,
    ...section(`Entry points${shown}`, entry_points.map(entryLine)),
    ...section('Call chains, each step at the line that calls it', steps.map(stepLine)),
  ];
}

function stepLine(step: Step): string {
  const { depth, id, path, line, defined_at, entry, how, evidence, leaves_for, repeated, omitted, unresolved } = step;
  const remarks = [
    entry?.label,
    defined_at.path !== path && `${defined_at.path}:${defined_at.line}`,
    leaves_for && `in ${leaves_for}`,
    repeated && 'traced elsewhere',
    omitted && `${counted(omitted, 'more call')}`,
    unresolved && `${unresolved} unresolved`,
  ].filter(Boolean);
  const verb = how && { calls: '', passes: 'passes', override: 'or its override' }[how];
  const words = [`${path}:${line}`, verb, shortName(id), evidence && `[${evidence}]`];
  return `${' '.repeat(depth)}${words.filter(Boolean).join(' ')}${remarks.length > 0 ? ` (${remarks.join(', ')})` : ''}`;
}
