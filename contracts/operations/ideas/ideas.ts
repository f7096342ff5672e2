import * as z from 'zod';
import { IDEA_KINDS, IDEA_STATUSES } from '../../ideas.ts';
import { defineOperation } from '../../operation.ts';
import { answerFields, counted, renderLines, section, shortName, textField } from '../answer.ts';
import { selectionFields, spotLabel, spotSchema } from '../fusion/shapes.ts';
import { organisationId, renderSpanAnswer, spanAnswerSchema } from '../organisation/span.ts';
import { modelUseLine, modelUseSchema } from '../reasoning/shapes.ts';

export const ideaSchema = z.object({
  id: z.string(),
  kind: z.enum(IDEA_KINDS),
  source: z.literal('model'),
  model: z.string(),
  at: z.string(),
  title: z.string(),
  text: z.string(),
  status: z.enum(IDEA_STATUSES),
  /** Why it was rated so, in the rater's words. */
  reason: z.string().optional(),
  /** The nodes that it builds on, where they are now. */
  nodes: z.array(spotSchema),
  /** How many more it named that are gone since, or lie in a repository that was not chosen. */
  other_nodes: z.number(),
  plans: z.array(z.object({ repository: z.string().optional(), path: z.string(), title: z.string() })),
});

const goalSchema = z.object({
  id: z.string(),
  text: z.string(),
  /** Absent when it holds for all. */
  repositories: z.array(z.string()).optional(),
  by: z.string(),
  at: z.string(),
});

const ideasSchema = spanAnswerSchema.extend({
  goals: z.array(goalSchema),
  ideas: z.array(ideaSchema),
  /** How many are disliked or dismissed. */
  turned_down: z.number(),
  notes: z.array(z.string()),
  /** From `list_ideas`, only when no model could be asked. */
  model: modelUseSchema.optional(),
});

export type Idea = z.output<typeof ideaSchema>;
export type GoalView = z.output<typeof goalSchema>;
export type Ideas = z.output<typeof ideasSchema>;

const idField = (description: string): z.ZodString => z.string().trim().min(1).max(40).describe(description);

export const brainstorm = defineOperation({
  name: 'brainstorm',
  description:
    'Has a model propose new concepts that build on real code, steered by goals, likes and dislikes. Each call pays for new ones, and it needs a provider.',
  input: z.strictObject({
    topic: textField('What to think about').max(500).optional(),
    ...selectionFields,
    budget: answerFields.budget,
  }),
  output: ideasSchema,
  scope: 'write',
  toolset: 'org',
  service: 'summarizer',
  cli: { command: 'brainstorm', positionals: ['topic'] },
  render: renderIdeas,
});

export const listIdeas = defineOperation({
  name: 'list_ideas',
  description: 'The ideas of Brainstorm and Scout so far, and the standing goals. It asks no model.',
  input: z.strictObject({
    source: z.enum(['brainstorm', 'scout']).optional().describe('Only the ideas of this one'),
    turned_down: z.boolean().optional().describe('The disliked and dismissed ones instead'),
    ...selectionFields,
    budget: answerFields.budget,
    offset: answerFields.offset,
  }),
  output: ideasSchema,
  scope: 'read',
  toolset: 'org',
  service: 'summarizer',
  cli: { command: 'idea list', positionals: [] },
  render: renderIdeas,
});

export const rateIdea = defineOperation({
  name: 'rate_idea',
  description:
    'Likes, dislikes or dismisses an idea, or undoes that. A disliked or dismissed one does not return, in other words either. Likes and dislikes steer what comes next.',
  input: z.strictObject({
    id: idField('Such as I-1a2b3c4d'),
    rating: z.enum(['like', 'dislike', 'dismiss', 'undo']).describe('What to do with it'),
    reason: textField('Why, for the model to learn from').max(300).optional(),
  }),
  output: z.object({ id: z.string(), title: z.string(), status: z.enum(IDEA_STATUSES) }),
  scope: 'write',
  toolset: 'org',
  service: 'summarizer',
  cli: { command: 'idea rate', positionals: ['id', 'rating'] },
  render: ({ id, title, status }) => renderLines([`${id} is ${status}: ${title}`]),
});

export const addGoal = defineOperation({
  name: 'add_goal',
  description: 'Stores a standing goal that steers every brainstorm about these repositories.',
  input: z.strictObject({ text: textField('The goal, in a sentence').max(300), ...selectionFields }),
  output: z.object({ goal: goalSchema }),
  scope: 'write',
  toolset: 'org',
  service: 'summarizer',
  cli: { command: 'goal add', positionals: ['text'] },
  render: ({ goal }) => renderLines([`Stored ${goalLine(goal)}`]),
});

export const removeGoal = defineOperation({
  name: 'remove_goal',
  description: 'Removes a standing goal.',
  input: z.strictObject({ id: idField('Such as G-1a2b3c4d') }),
  output: z.object({ goal: goalSchema }),
  scope: 'write',
  toolset: 'org',
  service: 'summarizer',
  cli: { command: 'goal remove', positionals: ['id'] },
  render: ({ goal }) => renderLines([`Removed ${goalLine(goal)}`]),
});

export function ideaLines(ideas: readonly Idea[]): string[] {
  const models = [...new Set(ideas.map(({ model }) => model))].join(', ');
  return section(
    `Written by a model (${models}). What it cites is checked, and its reasoning is not`,
    ideas.flatMap(({ id, kind, title, text, status, reason, nodes, other_nodes, plans }) => {
      const cited = [
        ...nodes.map((node) => spotLabel(node) + (node.id === node.path ? '' : ` ${shortName(node.id)}`)),
        ...plans.map(planLabel),
        ...(other_nodes > 0 ? [`${counted(other_nodes, 'node')} now gone or in another repository`] : []),
      ];
      const rating = status === 'open' ? '' : ` (${status}${reason ? `: ${reason}` : ''})`;
      return [`${id} ${kind}: ${title}${rating}`, `  ${text}`, `  From ${cited.join(', ')}`];
    }),
  );
}

export function planLabel({ repository, path }: { repository?: string; path: string }): string {
  return repository === undefined ? path : organisationId(repository, path);
}

export function turnedDownLine(count: number): string | false {
  return count > 0 && `Turned down so far: ${count}. list_ideas with turned_down lists them, and rate_idea undoes it.`;
}

function renderIdeas(answer: Ideas): string {
  const { goals, ideas, turned_down, notes, model, page } = answer;
  return renderSpanAnswer(answer, [
    `${counted(page.total, 'idea')}.`,
    model && modelUseLine(model),
    ...notes,
    turnedDownLine(turned_down),
    ...section('Goals', goals.map(goalLine)),
    ...ideaLines(ideas),
  ]);
}

function goalLine({ id, text, repositories }: GoalView): string {
  return `${id} ${text}${repositories ? ` (for ${repositories.join(', ')})` : ''}`;
}
