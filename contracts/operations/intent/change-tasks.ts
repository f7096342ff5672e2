import * as z from 'zod';
import { TASK_STATUSES } from '../../change-tasks.ts';
import { defineOperation } from '../../operation.ts';
import { answerFields, answerOrMiss, answerSchema, counted, repoField, textField } from '../answer.ts';
import { proofLine, proofSchema } from '../structure/shapes.ts';
import { idField, lineField, proseField, provenanceLabel, provenanceSchema, quoted } from './shapes.ts';

const sideSchema = z.object({ id: z.string(), name: z.string() });

const taskSchema = z.object({
  id: z.string(),
  status: z.enum(TASK_STATUSES),
  /** Both as they were when the task was made. So are the edges, of which the first few are shown. */
  from: sideSchema,
  to: sideSchema,
  edge_count: z.number(),
  edges: z.array(proofSchema),
  goal: z.string().optional(),
  author: provenanceSchema,
  /** Of an open task: the files with its edges that differ in this checkout. With any, it cannot be claimed. */
  changed_files: z.array(z.string()),
  claimant: provenanceSchema.optional(),
  /** The latest. */
  report: z
    .object({
      by: provenanceSchema,
      summary: z.string().optional(),
      checks: z.array(z.object({ name: z.string(), passed: z.boolean() })),
      objections: z.array(z.string()),
    })
    .optional(),
  cancellation: z.object({ by: provenanceSchema, reason: z.string().optional() }).optional(),
});

export type TaskView = z.output<typeof taskSchema>;

const taskAnswerSchema = answerSchema.extend({ task: taskSchema });
const oneTask = answerOrMiss(taskAnswerSchema, ({ task }) => taskLines(task));
const writes = { scope: 'write', toolset: 'quality', service: 'query' } as const;
const taskId = idField('Of the task');

export const createChangeTask = defineOperation({
  name: 'create_change_task',
  description: 'Asks for a dependency between two features to be removed. It records the edges that show it.',
  input: z.strictObject({
    from: textField('The feature, folder or file that should stop depending'),
    to: textField('What it should stop depending on'),
    goal: proseField('Why, and how it might be done', 2000).optional(),
    repo: repoField,
  }),
  cli: { command: 'task create', positionals: ['from', 'to'] },
  ...writes,
  ...oneTask,
});

export const listChangeTasks = defineOperation({
  name: 'list_change_tasks',
  description: 'Change tasks, newest first, with their evidence and latest report.',
  input: z.strictObject({
    id: idField('Only this one, whatever its status, with more of its edges').optional(),
    status: z
      .enum([...TASK_STATUSES, 'all'])
      .optional()
      .describe('Default: all but verified and cancelled'),
    ...answerFields,
  }),
  scope: 'read',
  toolset: 'quality',
  service: 'query',
  cli: { command: 'task list', positionals: ['id'] },
  ...answerOrMiss(answerSchema.extend({ tasks: z.array(taskSchema) }), ({ tasks, page }) => [
    counted(page.total, 'change task'),
    ...tasks.flatMap((task) => ['', ...taskLines(task)]),
  ]),
});

export const claimChangeTask = defineOperation({
  name: 'claim_change_task',
  description: 'Takes an open task, before any edit of its files. One claimant wins, and gets the key to report with.',
  input: z.strictObject({ id: taskId, repo: repoField }),
  cli: { command: 'task claim', positionals: ['id'] },
  ...writes,
  ...answerOrMiss(taskAnswerSchema.extend({ key: z.string() }), ({ task, key }) => [
    ...taskLines(task),
    `\nIt is yours. Report with the key ${key}, which is shown only now.`,
  ]),
});

export const reportChangeResult = defineOperation({
  name: 'report_change_result',
  description:
    'Reports on a claimed task. It is verified if a rescan finds the dependency gone and all checks passed, and otherwise needs review.',
  input: z.strictObject({
    id: taskId,
    key: idField('From claim_change_task'),
    checks: z
      .array(z.strictObject({ name: lineField('Such as the command', 200), passed: z.boolean() }))
      .max(20)
      .optional()
      .describe('The tests and other checks that you ran. At least one must be there to verify it'),
    summary: proseField('What you did', 2000).optional(),
    repo: repoField,
  }),
  cli: { command: 'task report', positionals: ['id', 'key'] },
  ...writes,
  ...oneTask,
  missed: (answer) => !('task' in answer) || answer.task.status !== 'verified',
});

export const cancelChangeTask = defineOperation({
  name: 'cancel_change_task',
  description: "Cancels a task that is not verified. An agent cannot cancel a person's.",
  input: z.strictObject({ id: taskId, reason: lineField('Why', 500).optional(), repo: repoField }),
  cli: { command: 'task cancel', positionals: ['id', 'reason'] },
  ...writes,
  ...oneTask,
});

export function taskLines(task: TaskView): (string | false | undefined)[] {
  const { id, status, from, to, edges, edge_count, goal, changed_files, claimant, report, cancellation } = task;
  const checks = report?.checks.map(({ name, passed }) => `${name} ${passed ? 'passed' : 'FAILED'}`);
  return [
    `${id} ${status}: remove the dependency of ${from.id} on ${to.id}`,
    `  Asked for by ${provenanceLabel(task.author)}`,
    goal && quoted(goal),
    `  It had ${counted(edge_count, 'edge')} then${edges.length < edge_count ? ', among them' : ''}:`,
    ...edges.map((edge) => `    ${proofLine(edge)}`),
    changed_files.length > 0 &&
      `  It cannot be claimed here: ${changed_files[0]}${changed_files.length > 1 ? ` and ${changed_files.length - 1} more` : ''} changed since.`,
    claimant && `  Claimed by ${provenanceLabel(claimant)}`,
    report && `  Reported by ${provenanceLabel(report.by)}`,
    report?.summary && quoted(report.summary),
    !!checks?.length && `  Checks, as reported: ${checks.join('; ')}`,
    status === 'verified' && '  A rescan found the dependency gone.',
    ...(report?.objections.map((text) => `  Not verified: ${text}`) ?? []),
    cancellation &&
      `  Cancelled by ${provenanceLabel(cancellation.by)}${cancellation.reason ? `: ${cancellation.reason}` : ''}`,
  ];
}
