import { addGoal, brainstorm, listIdeas, rateIdea, removeGoal } from './ideas.ts';
import { forgetPlans, savePlans, scoutPlans } from './plans.ts';

export const IDEA_OPERATIONS = [
  scoutPlans,
  savePlans,
  forgetPlans,
  brainstorm,
  listIdeas,
  rateIdea,
  addGoal,
  removeGoal,
] as const;
