import * as z from 'zod';
import { VERDICTS } from '../../alignment.ts';
import { ACTOR_KINDS, defineOperation } from '../../operation.ts';
import { answerFields, answerSchema, counted, renderAnswer, section } from '../answer.ts';
import { type Details, detailsSchema, outcomeLines, testLines } from './check-alignment.ts';
import { checkoutFields, goalSchema, shortGoal } from './fields.ts';

export const listAlignmentChecks = defineOperation({
  name: 'list_alignment_checks',
  description: "Lists a repository's latest alignment checks, newest first, and the caller's declared goal.",
  input: z.strictObject({
    details: z.boolean().optional().describe("Add each check's problems, unchecked aspects and tests to run"),
    worktree: checkoutFields.worktree,
    ...answerFields,
  }),
  output: answerSchema.extend({
    intent: z
      .object({
        goal: z.string(),
        revision: z.string().optional(),
        branch: z.string().optional(),
        declared_at: z.string(),
        /** Pins, from which `compose_assets` gives the same text again. */
        assets: z.array(z.string()).optional(),
      })
      .optional(),
    checks: z.array(
      z.object({
        checked_at: z.string(),
        checked_by: z.object({ kind: z.enum(ACTOR_KINDS), name: z.string() }).optional(),
        worktree: z.string(),
        goal: goalSchema.optional(),
        base: z.string().optional(),
        verdict: z.enum(VERDICTS),
        files: z.number(),
        problems: z.record(z.string(), z.number()),
        details: detailsSchema.optional(),
      }),
    ),
  }),
  scope: 'read',
  toolset: 'quality',
  service: 'sentinel',
  cli: { command: 'alignments', positionals: [] },
  render: (answer) =>
    renderAnswer(answer, [
      answer.intent
        ? `Goal: ${shortGoal(answer.intent.goal)}, declared ${answer.intent.declared_at}`
        : 'No goal is declared.',
      answer.intent?.assets && `Pinned assets: ${answer.intent.assets.join(' ')}`,
      answer.page.total === 0 && 'No checks yet.',
      ...section(
        'Checks',
        answer.checks.flatMap(({ checked_at, verdict, worktree, goal, files, problems, details }) => {
          const found = Object.entries(problems).map(([kind, count]) => `, ${kind} ${count}`);
          const aim = goal ? `${shortGoal(goal.text)}${goal.source === 'inferred' ? ' (inferred)' : ''}` : 'no goal';
          return [
            `${checked_at} ${verdict} in ${worktree}: ${aim}, ${counted(files, 'file')}${found.join('')}`,
            ...(details ? detailLines(details) : []),
          ];
        }),
      ),
    ]),
});

function detailLines(details: Details): string[] {
  const { reasons, tests, test_count } = details;
  return [...reasons, ...outcomeLines(details), ...testLines(tests, test_count)].map((line) => `  ${line.trimStart()}`);
}
