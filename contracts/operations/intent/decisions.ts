import * as z from 'zod';
import { DECISION_STATUSES } from '../../decisions.ts';
import { defineOperation } from '../../operation.ts';
import { answerFields, answerOrMiss, answerSchema, counted, repoField, textField } from '../answer.ts';
import {
  codeLabel,
  codeSchema,
  idField,
  lineField,
  proseField,
  provenanceLabel,
  provenanceSchema,
  quoted,
} from './shapes.ts';

const SYMBOL_CHECKS = ['symbol_exists', 'symbol_absent'] as const;
const DEPENDENCY_CHECKS = ['required_dependency', 'forbidden_dependency'] as const;
const MAX_ITEMS = 50;

const clauseSchema = z.object({
  text: z.string(),
  check: z
    .object({
      kind: z.enum([...SYMBOL_CHECKS, ...DEPENDENCY_CHECKS]),
      /** The symbol, or the two ends of the dependency. */
      code: z.array(codeSchema),
      verdict: z.enum(['holds', 'broken', 'not_checked']),
      reason: z.string(),
      places: z.array(z.object({ path: z.string(), line: z.number() })),
    })
    .optional(),
});

const decisionSchema = z.object({
  id: z.string(),
  /** The one shown. */
  version: z.number(),
  latest_version: z.number(),
  status: z.enum(DECISION_STATUSES),
  in_force: z.boolean(),
  title: z.string(),
  behaviour: z.string(),
  rationale: z.string().optional(),
  feature: codeSchema.optional(),
  governs: z.array(codeSchema),
  steps: z.array(z.object({ text: z.string(), symbol: codeSchema.optional() })),
  constraints: z.array(clauseSchema),
  prohibitions: z.array(clauseSchema),
  replaces: z.string().optional(),
  replaced_by: z.string().optional(),
  /** Why a proposal cannot be approved as it stands. */
  obstacle: z.string().optional(),
  author: provenanceSchema,
  events: z.array(z.object({ status: z.enum(DECISION_STATUSES), by: provenanceSchema, reason: z.string().optional() })),
});

const codeField = (description: string): z.ZodString => lineField(description, 500);

const clauseField = z.strictObject({
  text: lineField('In words', 500),
  check: z
    .union([
      z.strictObject({ kind: z.enum(SYMBOL_CHECKS), symbol: codeField('Name or id') }),
      z.strictObject({
        kind: z.enum(DEPENDENCY_CHECKS),
        from: codeField('A symbol, file, folder or feature'),
        to: codeField('The same, or a package'),
      }),
    ])
    .optional()
    .describe('What Codeatlas can check of it'),
});

export type DecisionView = z.output<typeof decisionSchema>;
export type ClauseView = z.output<typeof clauseSchema>;
export type ClauseInput = z.output<typeof clauseField>;

const oneDecision = answerOrMiss(answerSchema.extend({ decision: decisionSchema }), ({ decision }) =>
  decisionLines(decision),
);

export const proposeDecision = defineOperation({
  name: 'propose_decision',
  description: 'Proposes how code is meant to behave, or revises a proposal. It binds once a person approves it.',
  input: z.strictObject({
    title: lineField('One line', 200),
    behaviour: proseField('What the code is meant to do', 4000),
    rationale: proseField('Why', 4000).optional(),
    feature: codeField('Its feature, which has one decision in force at most').optional(),
    new_feature: z.boolean().optional().describe('The feature does not exist yet'),
    governs: z.array(codeField('A file, folder or symbol')).max(MAX_ITEMS).optional().describe('Code that it binds'),
    steps: z
      .array(
        z.strictObject({
          text: lineField('What happens', 500),
          symbol: codeField('The function that does it, which may not exist yet').optional(),
        }),
      )
      .max(MAX_ITEMS)
      .optional()
      .describe('The intended flow, in order'),
    constraints: z.array(clauseField).max(MAX_ITEMS).optional().describe('What must hold'),
    prohibitions: z.array(clauseField).max(MAX_ITEMS).optional().describe('What must not happen'),
    replaces: idField('The decision now in force for this feature').optional(),
    revises: idField('A proposal that this is the whole next version of').optional(),
    repo: repoField,
  }),
  scope: 'write',
  toolset: 'knowledge',
  service: 'query',
  cli: { command: 'decision propose', positionals: ['title'] },
  ...oneDecision,
});

export const getDecisions = defineOperation({
  name: 'get_decisions',
  description: 'Decisions on intended behaviour, and whether their checks hold. Those in force bind your changes.',
  input: z.strictObject({
    target: textField('Only those about this feature, folder, file or symbol').optional(),
    id: idField('Only this one, whatever its status').optional(),
    version: z.int().min(1).optional().describe('An earlier version of that one'),
    status: z
      .enum([...DECISION_STATUSES, 'in_force', 'all'])
      .optional()
      .describe('Default: in force, then proposed'),
    ...answerFields,
  }),
  scope: 'read',
  toolset: 'knowledge',
  service: 'query',
  cli: { command: 'decision list', positionals: ['target'] },
  ...answerOrMiss(answerSchema.extend({ decisions: z.array(decisionSchema) }), ({ decisions, page }) => [
    counted(page.total, 'decision'),
    ...decisions.flatMap((decision) => ['', ...decisionLines(decision)]),
  ]),
});

const byAPerson = { scope: 'write', toolset: 'knowledge', service: 'query', isForPeople: true } as const;
const rulingFields = { id: idField('Of the decision'), reason: lineField('Why', 500).optional(), repo: repoField };
const versionField = z.int().min(1).describe('The version that you read. It must still be the latest');

export const approveDecision = defineOperation({
  name: 'approve_decision',
  description:
    "Puts a proposal in force, and locks its text. It needs a person's token, or the code of `codeatlas ui`.",
  input: z.strictObject({ ...rulingFields, version: versionField }),
  cli: { command: 'decision approve', positionals: ['id', 'version'] },
  ...byAPerson,
  ...oneDecision,
});

export const rejectDecision = defineOperation({
  name: 'reject_decision',
  description: "Turns a proposal down. It needs a person's token, or the code of `codeatlas ui`.",
  input: z.strictObject({ ...rulingFields, version: versionField }),
  cli: { command: 'decision reject', positionals: ['id', 'version'] },
  ...byAPerson,
  ...oneDecision,
});

export const closeDecision = defineOperation({
  name: 'close_decision',
  description: "Closes a decision that is in force. It needs a person's token, or the code of `codeatlas ui`.",
  input: z.strictObject({
    ...rulingFields,
    outcome: z.enum(['implemented', 'retired']).describe('An implemented decision stays in force'),
  }),
  cli: { command: 'decision close', positionals: ['id', 'outcome'] },
  ...byAPerson,
  ...oneDecision,
});

export function decisionLines(decision: DecisionView): (string | false | undefined)[] {
  const { id, version, latest_version, status, feature, governs, steps, replaces, replaced_by, obstacle } = decision;
  const isLatest = version === latest_version;
  const standing = !isLatest
    ? `of ${latest_version}, an earlier draft`
    : `${status}, ${decision.in_force ? 'IN FORCE' : 'not in force'}`;
  const list = (title: string, items: string[]): string[] =>
    items.length > 0 ? [`  ${title}:`, ...items.map((item) => `    ${item}`)] : [];
  return [
    `${id} version ${version} ${isLatest ? `(${standing})` : standing}: ${decision.title}`,
    `  Proposed by ${provenanceLabel(decision.author)}${replaces ? `, in place of ${replaces}` : ''}`,
    feature && `  Feature: ${codeLabel(feature)}`,
    quoted(decision.behaviour),
    ...(decision.rationale ? ['  Because:', quoted(decision.rationale)] : []),
    ...list('Governs', governs.map(codeLabel)),
    ...list(
      'Steps',
      steps.map(({ text, symbol }, index) => `${index + 1}. ${text}${symbol ? ` -> ${codeLabel(symbol)}` : ''}`),
    ),
    ...list('Constraints', decision.constraints.map(clauseLine)),
    ...list('Prohibitions', decision.prohibitions.map(clauseLine)),
    ...decision.events.map((event) => {
      const heir = event.status === 'replaced' && replaced_by ? ` with ${replaced_by}` : '';
      const verb = event.status === 'implemented' ? 'closed as implemented' : event.status;
      return `  Then ${verb}${heir} by ${provenanceLabel(event.by)}${event.reason ? `: ${event.reason}` : ''}`;
    }),
    obstacle && `  It cannot be approved: ${obstacle}`,
    isLatest && status === 'proposed' && !obstacle && '  A person approves it, in `codeatlas ui` or with their token.',
  ];
}

function clauseLine({ text, check }: ClauseView): string {
  if (!check) return `[not checked] ${text}`;
  const verdict = { holds: 'holds', broken: 'BROKEN', not_checked: 'not checked' }[check.verdict];
  const places = check.places.map(({ path, line }) => `${path}:${line}`).join(', ');
  return `[${verdict}] ${text} (${check.kind}: ${check.reason}${places && `, at ${places}`})`;
}
