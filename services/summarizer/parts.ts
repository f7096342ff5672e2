// Every part of the summarizer is listed here. Each loads on first use, because every command reads this file.
import type { Requests } from '../../contracts/bus.ts';
import { EMBEDDINGS_TASK } from '../../contracts/embeddings.ts';
import { SUMMARIES_TASK } from '../../contracts/summaries.ts';
import type { Call } from '../../graph/answers/call.ts';
import type { Task } from './jobs/task.ts';
import type { Summarizer } from './summarizer.ts';

export type SummarizerHandler = (summarizer: Summarizer, call: Call, input: never) => Promise<unknown>;

/** By operation. */
export const HANDLERS: Record<string, () => Promise<SummarizerHandler>> = {
  summarize: async () => (await import('./summaries/summarize.ts')).answerSummarize,
  embed_repository: async () => (await import('./embeddings/embed.ts')).answerEmbed,
  ask_codebase: async () => (await import('./reasoning/ask/ask.ts')).answerAsk,
  discover_feature: async () => (await import('./reasoning/discover/discover.ts')).answerDiscover,
  confirm_feature: async () => (await import('./reasoning/discover/confirm.ts')).answerConfirm,
  reword: async () => (await import('./reasoning/lens/reword.ts')).answerReword,
  get_fusion_report: async () => (await import('./fusion/report.ts')).answerFusionReport,
  refine_fusion: async () => (await import('./fusion/report.ts')).answerRefineFusion,
  scout_plans: async () => (await import('./ideas/scout.ts')).answerScout,
  save_plans: async () => (await import('./ideas/sending.ts')).answerSavePlans,
  forget_plans: async () => (await import('./ideas/sending.ts')).answerForgetPlans,
  brainstorm: async () => (await import('./ideas/brainstorm.ts')).answerBrainstorm,
  list_ideas: async () => (await import('./ideas/listing.ts')).answerListIdeas,
  rate_idea: async () => (await import('./ideas/listing.ts')).answerRateIdea,
  add_goal: async () => (await import('./ideas/goals.ts')).answerAddGoal,
  remove_goal: async () => (await import('./ideas/goals.ts')).answerRemoveGoal,
};

/** What other services ask over the bus. */
export const SUBJECTS: {
  [Subject in keyof Requests]?: (
    summarizer: Summarizer,
    message: Requests[Subject]['message'],
  ) => Promise<Requests[Subject]['reply']>;
} = {
  'summarizer.operation': (summarizer, request) => summarizer.answer(request),
  'summarizer.narrate': async (summarizer, message) =>
    (await import('./narration/narrate.ts')).narratePages(summarizer, message),
  'summarizer.review': async (summarizer, message) =>
    (await import('./review/review.ts')).reviewFeatures(summarizer, message),
  'summarizer.comments': async (summarizer, message) =>
    (await import('./comments/comments.ts')).commentOnChange(summarizer, message),
  'summarizer.health': async (summarizer, message) => (await import('./health.ts')).healthOf(summarizer, message),
  'summarizer.vector': async (summarizer, message) =>
    (await import('./embeddings/query-vector.ts')).vectorOfQuery(summarizer, message),
};

/** Slow work on one repository, by name. The platform runs each for every new generation, and `jobs.start` on request. */
export const TASKS: Record<string, () => Promise<Task>> = {
  [SUMMARIES_TASK]: async () => (await import('./summaries/task.ts')).SUMMARIES,
  [EMBEDDINGS_TASK]: async () => (await import('./embeddings/task.ts')).EMBEDDINGS,
};
