import * as z from 'zod';
import { ASPECTS, PROBLEM_TITLES, VERDICTS } from '../../alignment.ts';
import { SEVERITIES } from '../../findings.ts';
import { defineOperation } from '../../operation.ts';
import { answerFields, answerSchema, counted, renderAnswer, section } from '../answer.ts';
import { reportField } from '../report-field.ts';
import {
  baseField,
  checkoutFields,
  forPrograms,
  goalSchema,
  shortGoal,
  shortRevision,
  workRepoField,
} from './fields.ts';

export type ProblemKind = keyof typeof PROBLEM_TITLES;
export const PROBLEM_KINDS = Object.keys(PROBLEM_TITLES) as [ProblemKind, ...ProblemKind[]];

const place = { id: z.string().optional(), path: z.string(), line: z.number().optional(), reason: z.string() };

const problemSchema = z.object({
  kind: z.enum(PROBLEM_KINDS),
  /** Only for another repository. */
  repository: z.string().optional(),
  /** Only for a finding. */
  severity: z.enum(SEVERITIES).optional(),
  ...place,
});

const changeSchema = z.object({
  ...place,
  change: z.enum(['added', 'removed', 'changed', 'renamed', 'cosmetic']),
  /** `earlier` was there before the goal was declared, and of `unjudged` the goal, if any, says too little. */
  standing: z.enum(['tied', 'cosmetic', 'earlier', 'unjudged']),
});

const aspectSchema = z.object({
  name: z.enum(ASPECTS),
  status: z.enum(['clean', 'found', 'not_checked']),
  /** Why it was not checked. */
  reason: z.string().optional(),
});

const alignmentSchema = answerSchema.extend({
  verdict: z.enum(VERDICTS),
  reasons: z.array(z.string()),
  goal: goalSchema.optional(),
  /** Absent for a diff that came without one. */
  base: z.string().optional(),
  totals: z.object({ files: z.number(), changes: z.number(), tests: z.number() }),
  aspects: z.array(aspectSchema),
  notes: z.array(z.string()),
  problems: z.array(problemSchema),
  decisions: z.array(z.object({ id: z.string(), title: z.string(), reason: z.string() })),
  tests: z.array(z.object({ path: z.string(), reason: z.string() })),
  /** All but scope creep, which is among the problems. */
  changes: z.array(changeSchema),
});

/** What the history keeps of an answer. */
export const detailsSchema = alignmentSchema
  .pick({ reasons: true, aspects: true, notes: true, problems: true, tests: true })
  .extend({ test_count: z.number() });

export type Details = z.output<typeof detailsSchema>;
export type Alignment = z.output<typeof alignmentSchema>;
export type Problem = z.output<typeof problemSchema>;
export type Aspect = z.output<typeof aspectSchema>;

export const checkAlignment = defineOperation({
  name: 'check_alignment',
  description: 'Checks work against its goal: stubs, scope creep, missed callers.',
  input: z.strictObject({
    base: baseField.describe('Revision, if not the start'),
    goal: forPrograms(reportField('').optional(), 'A goal for this check alone, such as the title of a pull request'),
    ...checkoutFields,
    commits: forPrograms(z.string().max(100_000).optional(), "The work's commit messages, to infer a goal from"),
    dry_run: forPrograms(z.boolean().optional(), 'Keep this check out of the history, and its verdict off the goal'),
    ...answerFields,
    repo: workRepoField,
    budget: forPrograms(answerFields.budget, answerFields.budget.description!),
  }),
  output: alignmentSchema,
  scope: 'read',
  toolset: 'core',
  service: 'sentinel',
  cli: { command: 'align', positionals: ['base'] },
  missed: ({ verdict }) => verdict !== 'aligned',
  render(answer) {
    const { verdict, reasons, goal, base, totals, decisions, tests, changes } = answer;
    const standing = (wanted: string): string[] =>
      changes
        .filter((each) => each.standing === wanted)
        .map((each) => `${placeOf(each)} ${each.change}${each.reason && `: ${each.reason}`}`);
    return renderAnswer(answer, [
      `${verdict.toUpperCase()}: ${reasons.join('; ')}.`,
      goal &&
        `Goal (${goal.source === 'inferred' ? 'INFERRED from the branch and commits' : goal.source}): ${shortGoal(goal.text)}`,
      `${counted(totals.changes, 'change')} in ${counted(totals.files, 'file')}${base ? ` since ${shortRevision(base)}` : ''}.`,
      ...outcomeLines(answer),
      ...section(
        'Decisions that this touches',
        decisions.map(({ id, title, reason }) => `${id} ${title}: ${reason}`),
      ),
      ...testLines(tests, totals.tests),
      ...section('Could not tell', standing('unjudged')),
      ...section('Tied to the goal', standing('tied')),
      ...section('There before the goal was declared', standing('earlier')),
      ...section('Only comments or white space', standing('cosmetic')),
    ]);
  },
});

export function outcomeLines({
  aspects,
  notes,
  problems,
}: Pick<Alignment, 'aspects' | 'notes' | 'problems'>): string[] {
  const clean = aspects.filter(({ status }) => status === 'clean').map(({ name }) => name);
  const open = aspects
    .filter(({ status }) => status === 'not_checked')
    .map(({ name, reason }) => `${name} (${reason})`);
  return [
    ...(clean.length > 0 ? [`Checked and clean: ${clean.join(', ')}.`] : []),
    ...(open.length > 0 ? [`Not checked: ${open.join(', ')}.`] : []),
    ...notes,
    ...PROBLEM_KINDS.flatMap((kind) =>
      section(
        PROBLEM_TITLES[kind],
        problems.filter((each) => each.kind === kind).map((each) => `${placeOf(each)} ${each.reason}`),
      ),
    ),
  ];
}

export function testLines(tests: Alignment['tests'], total: number): string[] {
  return section(
    `Tests to run (${total})`,
    tests.map(({ path, reason }) => `${path} (${reason})`),
  );
}

function placeOf({ repository, id, path, line }: Omit<Problem, 'kind' | 'reason'>): string {
  const symbol = id?.startsWith(`${path}::`) ? ` ${id.slice(path.length + 2)}` : '';
  return `${repository ? `${repository}//` : ''}${path}${line ? `:${line}` : ''}${symbol}`;
}
